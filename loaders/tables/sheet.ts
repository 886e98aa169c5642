import { rm } from "node:fs/promises";
import { join } from "node:path";
import { InputError, messageOf, quoted } from "../../data/model/error.js";
import { nameForUser } from "../files/compressed.js";
import type { Input } from "../inputs.js";
import { limits, throwIfOutOfMemoryOrDisk } from "../limits.js";
import type { Loading } from "../loading.js";
import { readCsv } from "./csv.js";
import { headerKey } from "./header.js";
import type { Cells, Reader, ReadOptions } from "./reader.js";
import { reshape } from "./reshape.js";
import { firstId, type Sheet, type SheetColumn } from "./sheet-type.js";

const readers: Record<string, () => Promise<Reader>> = {
  csv: async () => readCsv,
  tsv: async () => readCsv,
  json: async () => (await import("./json.js")).readJson,
  jsonl: async () => (await import("./json.js")).readJsonLines,
  parquet: async () => (await import("./parquet.js")).readParquet,
  xlsx: async () => (await import("./xlsx.js")).readXlsx,
};

/** Finds each of a file's columns among those of the files before it, or adds it. */
function align(columns: SheetColumn[], cells: Cells, file: number): SheetColumn[] {
  const byKey = new Map<string, SheetColumn[]>();
  for (const column of columns) {
    const key = headerKey(column.header);
    byKey.set(key, [...(byKey.get(key) ?? []), column]);
  }
  return cells.columns.map(({ header }) => {
    const free = byKey.get(headerKey(header))?.filter(({ files }) => !files.has(file)) ?? [];
    let column = free.find((other) => other.header === header.trim()) ?? free[0];
    if (!column) {
      column = { header: header.trim(), sql: `_c${columns.length}`, files: new Set() };
      columns.push(column);
    }
    column.files.add(file);
    return column;
  });
}

/** Reads a source's table files into the database. */
export async function readSheet(loading: Loading, inputs: Input[], location: ReadOptions): Promise<Sheet> {
  const { db } = loading;
  const table = loading.fresh("cells");
  const first = loading.files.length;
  const sheet: Sheet = { view: `${table}_rows`, columns: [], files: [], nested: false, decimal: location.decimal };
  // A row's number is its place in the table plus its file's offset: counting rows while reading would take one thread.
  const offsets: number[] = [];
  let rows = 0;
  for (const input of inputs) {
    loading.study.log.progress(`Reading ${input.name}`);
    const copy = join(loading.scratch, loading.fresh("copy"));
    const reader = await (readers[input.format] as () => Promise<Reader>)();
    const cells = await reader(loading, { ...input, name: nameForUser(input) }, location, copy);
    const file = loading.files.push({ name: nameForUser(input), unpackedName: input.name, unit: cells.unit }) - 1;
    if (cells.columns.length > limits.columns)
      throw new InputError({ file: input.name }, `this has over ${limits.columns} columns.`, "Keep those needed.");
    const known = sheet.columns.length;
    const columns = align(sheet.columns, cells, file);
    if (sheet.columns.length > limits.columns) {
      const problem = `this and the files before it have over ${limits.columns} different columns.`;
      throw new InputError({ file: input.name }, problem, "If their keys are ids, set the source's `records`.");
    }
    const added = sheet.columns.slice(known).map(({ sql }) => `${sql} varchar`);
    if (file === first) await db.run(`create table ${table} (${["_file integer", ...added]})`);
    else for (const column of added) await db.run(`alter table ${table} add column ${column}`);
    const { rowsChanged } = await db.connection
      .run(`insert into ${table} (${["_file", ...columns.map(({ sql }) => sql)]})
        select ${[file, ...cells.columns.map(({ sql }) => sql)]} from ${cells.from}`)
      .catch((error) => {
        throwIfOutOfMemoryOrDisk(error);
        throw cells.explain?.(messageOf(error)) ?? error;
      });
    await rm(copy, { force: true });
    if (rowsChanged === 0 && inputs.length > 1) loading.warn(`${quoted(input.name)} has no rows.`);
    offsets.push(cells.firstRow - rows);
    rows += rowsChanged;
    sheet.files.push(file);
    sheet.nested ||= cells.nested;
  }
  loading.cellTables.push(table);
  const names = sheet.columns.map(({ sql }) => sql);
  const blank = `case when ${names[0] ?? "''"} >= '!' then false else trim(concat('', ${[...names, "''"]})) = '' end`;
  const { blanks } = await db.onlyRow(`select count(*) blanks from ${table} where ${blank}`, {
    blanks: "BIGINT NOT NULL",
  });
  if (blanks === rows) throw new InputError({ file: inputs[0]?.name ?? "" }, "this has no rows.", "Check the file.");
  const offset = offsets.length === 1 ? offsets[0] : `[${offsets}][_file - ${first - 1}]`;
  await db.run(`create view ${sheet.view} as
    select *, (rowid + ${offset})::integer as _row, rowid + ${firstId(first)}::bigint as _id
    from ${table} ${blanks > 0 ? `where not ${blank}` : ""}`);
  return reshape(loading, sheet, location);
}

import { join } from "node:path";
import { messageOf } from "../../../data/model/error.js";
import { sha256OfFile } from "../../../data/model/pin.js";
import { Database, identifier, literal, parquetRows, type Row } from "../../../loaders/database.js";
import { confine, limits } from "../../analysis/sandbox.js";
import type { Findings, Values } from "./findings.js";
import { affectedBy, type Shipped } from "./shipped.js";

/** The columns that tell a reader which row is meant. */
const names = "scorer configuration a b slice name task repeat trial k criterion cluster source".split(" ");

/** What another trialbook may give differently while every number stands. */
export interface Leeway {
  columns: string[];
  /** It may compute rows that the report's did not. */
  moreRows: boolean;
}

interface Column {
  column_name: string;
  column_type: string;
}

/** Another processor may round the last bits of a sum the other way. */
function agrees({ column_name, column_type }: Column): string {
  const [x, y] = ["found", "expected"].map((view) => `${view}.${identifier(column_name)}`);
  const same = `${x} is not distinct from ${y}`;
  return column_type === "DOUBLE" ? `(${same} or coalesce(abs(${x} - ${y}) <= 1e-12 + 1e-9 * abs(${y}), false))` : same;
}

async function sizeDifference(database: Database): Promise<Values | null> {
  const { found, expected } = (await database.first(
    "select (select count(*) from found) as found, (select count(*) from expected) as expected",
  )) as Row;
  return found === expected ? null : { where: "its number of rows", found: `${found}`, expected: `${expected}` };
}

async function cellDifference(database: Database, columns: Column[]): Promise<Values | null> {
  const cases = columns.map((column) => {
    const name = identifier(column.column_name);
    return `when not (${agrees(column)}) then [${literal(column.column_name)}, left(found.${name}::varchar, 200), left(expected.${name}::varchar, 200)]`;
  });
  const keys = names.filter((name) => columns.some(({ column_name }) => column_name === name));
  const key = keys.map((name) => `'${name} ' || expected.${identifier(name)}`).join(", ") || "null";
  const row = await database.first<Record<"name" | "found" | "expected" | "key", string | null>>(`
    select cell[1] as name, cell[2] as found, cell[3] as expected, key
    from (select case ${cases.join(" ")} end as cell, concat_ws(', ', ${key}) as key from found positional join expected)
    where cell not null`);
  if (!row) return null;
  const where = `${row.name}${row.key ? ` for ${row.key}` : ""}`;
  return { where, found: row.found ?? "null", expected: row.expected ?? "null" };
}

/** Whether every row of the report has its match, in any order, and none is there more often than it should be. */
async function allMatched(database: Database, columns: Column[]): Promise<boolean> {
  const counted = (view: string): string =>
    `(select ${columns.map(({ column_name }) => identifier(column_name))}, count(*) as _copies from ${view} group by all) as ${view}`;
  const matches = [...columns.map(agrees), "found._copies <= expected._copies"].join(" and ");
  return !(await database.first(`select 1 from ${counted("found")} anti join ${counted("expected")} on ${matches}`));
}

interface Outcome extends Values {
  excused: boolean;
}

async function compareRows(database: Database, leeway: Leeway | null): Promise<Outcome | null> {
  const [found, expected] = [
    await database.all<Column>("describe found"),
    await database.all<Column>("describe expected"),
  ];
  const listed = (columns: Column[]): string[] =>
    columns.map((column) => `${column.column_name} ${column.column_type}`);
  const otherColumns = { where: "its columns", found: listed(found).join(", "), expected: listed(expected).join(", ") };
  const foreign = listed(found).some((column) => !listed(expected).includes(column));
  if (foreign || (!leeway && found.length < expected.length)) return { ...otherColumns, excused: false };

  const size = await sizeDifference(database);
  const first = size ?? (await cellDifference(database, found));
  if (!first) return found.length < expected.length ? { ...otherColumns, excused: true } : null;
  if (!leeway || (size && !leeway.moreRows)) return { ...first, excused: false };
  const firm = found.filter(({ column_name }) => !leeway.columns.includes(column_name));
  if (await allMatched(database, firm)) return { ...first, excused: true };
  return { ...(size ?? (await cellDifference(database, firm))), excused: false };
}

async function compareFiles(found: string, expected: string, leeway: Leeway | null): Promise<Outcome | null> {
  const database = await Database.open({ threads: "1", memory_limit: limits.memory, temp_directory: "" });
  try {
    await confine(database, [found, expected], []);
    for (const [view, file] of Object.entries({ found, expected }))
      await database.run(`create view ${view} as from ${parquetRows(file)}`);
    return await compareRows(database, leeway);
  } catch (error) {
    return { found: `a file that cannot be read (${messageOf(error).split("\n")[0]})`, excused: false };
  } finally {
    database.close();
  }
}

/**
 * Compares a report's tables with the files that were made for them again, from `origin`.
 * Gives the tables that hold the same results, though not in the same bytes.
 */
export async function checkTables(
  shipped: Shipped,
  remade: Record<string, string>,
  { origin, leewayOf }: { origin: string; leewayOf(table: string): Leeway },
  findings: Findings,
): Promise<string[]> {
  const equivalent: string[] = [];
  for (const [table, expected] of Object.entries(remade)) {
    const file = `data/${table}.parquet`;
    const figures = affectedBy(shipped, file);
    if (!shipped.readable.has(file)) {
      if (!(file in shipped.manifest.files)) findings.differsInWords(file, "is missing", { figures });
      continue;
    }
    const found = join(shipped.folder, file);
    if ((await sha256OfFile(found)) === (await sha256OfFile(expected))) continue;
    const outcome = await compareFiles(found, expected, findings.sameCode ? null : leewayOf(table));
    const { excused = true, ...values } = outcome ?? {};
    if (excused) equivalent.push(table);
    else findings.differs(file, `differs from what ${origin} give`, { ...values, figures });
    if (outcome?.excused)
      findings.differsInWords(file, `has the numbers that ${origin} give, but differs otherwise`, {
        ...values,
        figures,
      });
  }
  return equivalent;
}

import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { InputError } from "../../data/model/error.js";
import { asWriteError } from "../../data/model/write-error.js";
import { literal } from "../database.js";
import type { InputFile } from "../importer.js";
import { limits } from "../limits.js";
import { findHeader, twoRowHeader } from "./header.js";
import type { Cells, Reader } from "./reader.js";
import { fillBlankLines, linesOf } from "./text.js";

interface Layout {
  delimiter: string;
  /** The rows above the header. */
  titles: number;
  headers: string[];
  /** Where the rows under the header start in the text. */
  start: number;
  /** How well the delimiter fits: the number of first rows that it makes as wide as the header. */
  fit: number;
}

const headLength = 1 << 18;
/** Marks a filled-in blank line. No text has it: it is a Unicode noncharacter. */
const mark = "\ufdd0";

/**
 * The first 100 rows, and where each ends. A cell is quoted only if its closing quote ends it: a parser that takes any
 * character after a quote for the delimiter finds every delimiter to fit a file that quotes all its cells.
 */
function firstRows(delimiter: string, head: string): { rows: string[][]; ends: number[] } {
  const stop = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, "0")}\\n`;
  const cell = new RegExp(`(?: *"([^"]*(?:""[^"]*)*)" *|([^${stop}]*))([${stop}])`, "gy");
  const rows: string[][] = [];
  const ends: number[] = [];
  let row: string[] = [];
  for (const { 0: whole, 1: quoted, 2: plain = "", 3: after, index } of head.matchAll(cell)) {
    row.push(quoted?.replaceAll('""', '"') ?? plain);
    if (after !== "\n") continue;
    ends.push(index + whole.length);
    if (rows.push(row) === 100) break;
    row = [];
  }
  return { rows, ends };
}

function layoutWith(delimiter: string, head: string): Layout {
  const { rows, ends } = firstRows(delimiter, head);
  const titles = findHeader(rows);
  const headers = rows[titles] ?? [];
  const fit = headers.length > 1 ? rows.slice(titles).filter((row) => row.length === headers.length).length : 0;
  return { delimiter, titles, headers, start: ends[titles] ?? 0, fit };
}

function findLayout(head: string, delimiters: string[]): Layout {
  const stated = /^"?sep=(.)"?\n/i.exec(head)?.[1];
  const layouts = (stated ? [stated] : delimiters).map((delimiter) => layoutWith(delimiter, head));
  // A wrong delimiter can fit the rows, as decimal commas do, but it then takes one of them for the header.
  const named = ({ headers }: Layout): number =>
    headers.filter((header) => /^\s*[\p{L}_][^;\t|]*$/u.test(header)).length;
  const rank = (layout: Layout): number => layout.fit * named(layout);
  return layouts.sort((a, b) => rank(b) - rank(a))[0] as Layout;
}

function withTwoHeaderRows(layout: Layout, head: string): Layout {
  const { rows, ends } = firstRows(layout.delimiter, head);
  const { headers, lower } = twoRowHeader(rows, layout.titles);
  return { ...layout, headers, titles: lower, start: ends[lower] ?? 0 };
}

function explain(file: InputFile, headers: string[], message: string): InputError {
  const row = /Line: (\d+)/.exec(message)?.[1];
  const place = { file: file.name, row: row === undefined ? undefined : Number(row) };
  const found = /Expected Number of Columns: \d+ Found: (\d+)/.exec(message)?.[1];
  if (found !== undefined) {
    const remedy = "Give each row one cell for each column, and put quotes around a cell that holds the separator.";
    const cells = Number(found) > headers.length ? "more cells" : `${found} cell${found === "1" ? "" : "s"}`;
    return new InputError(place, `this row has ${cells}, and the header has ${headers.length}.`, remedy);
  }
  if (/line size/i.test(message))
    return new InputError(place, "this row is over the size limit.", "Check for a quote that is not closed.");
  const remedy = 'Close the quote, and write a quote inside a quoted cell twice ("").';
  return new InputError(place, "a quoted cell does not end as it should.", remedy);
}

/** Reads delimited text by a layout found here. DuckDB's own sniffer drops and retypes rows without a word. */
export async function readDelimited(
  file: InputFile,
  pieces: AsyncIterable<string> | Iterable<string>,
  delimiters: string[],
  copy: string,
  headerRows = 1,
): Promise<Cells> {
  let layout: Layout | undefined;
  let filler = "";
  let filled = false;
  // Without quotes, no row is longer than its piece. DuckDB reads twice as fast with small buffers.
  let shortRows = true;
  async function* copiedText(): AsyncIterable<string> {
    for await (let lines of pieces) {
      if (!layout) {
        layout = findLayout(lines.slice(0, headLength), delimiters);
        if (headerRows === 2) layout = withTwoHeaderRows(layout, lines.slice(0, headLength));
        // DuckDB would skip on from a stray quote in a title or header, through the rows below.
        lines = "-\n".repeat(layout.titles + 1) + lines.slice(layout.start);
      }
      filler ||= mark + layout.delimiter.repeat(Math.max(0, layout.headers.length - 1));
      const whole = fillBlankLines(lines, filler);
      filled ||= whole.length > lines.length;
      shortRows &&= whole.length < 1.25e6 && !whole.includes('"');
      yield whole;
    }
  }
  // The next pieces are decoded while one is written.
  await pipeline(copiedText, createWriteStream(copy, { highWaterMark: 4 << 20 })).catch((error) => {
    throw asWriteError(error, copy);
  });
  if (!layout?.headers.length) throw new InputError({ file: file.name }, "this file is empty.", "Check the path.");
  const { delimiter, titles, headers } = layout;
  const rowBytes = shortRows ? 4e6 : limits.rowBytes;
  return {
    // A blank line inside a quoted cell was filled too.
    columns: headers.map((header, index) => ({
      header: header.trim() === "" ? `column_${index + 1}` : header,
      sql: filled ? `nullif(replace(replace(c${index}, ${literal(filler)}, ''), '${mark}', ''), '')` : `c${index}`,
    })),
    from: `read_csv(${literal(copy)}, auto_detect = false, header = false, skip = ${titles + 1},
      delim = ${literal(delimiter)}, quote = '"', escape = '"', new_line = '\\n', hive_partitioning = false,
      max_line_size = ${rowBytes}, buffer_size = ${rowBytes},
      columns = {${headers.map((_, index) => `c${index}: 'VARCHAR'`).join(", ")}})`,
    firstRow: titles + 2,
    unit: "row",
    nested: false,
    explain: (message) => explain(file, headers, message),
  };
}

const separators = [",", ";", "\t", "|"];

export const readCsv: Reader = (_, file, { encoding, header_rows }, copy) =>
  readDelimited(file, linesOf(file, encoding), separators, copy, header_rows);

/** A file's headers, from its start alone. */
export async function csvHeaders(file: InputFile, encoding: string | undefined): Promise<string[]> {
  for await (const lines of linesOf(file, encoding)) return findLayout(lines.slice(0, headLength), separators).headers;
  return [];
}

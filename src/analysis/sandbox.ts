import type { DuckDBResult } from "@duckdb/node-api";
import { InputError, messageOf, type Place } from "../../data/model/error.js";
import { roundedToTwelveDigits } from "../../data/model/twelve-digits.js";
import { type Cell, cellOf, type Database, literal, type Row } from "../../loaders/database.js";
import { withoutQuotesAndComments } from "./sql-text.js";

/** A query's answer. */
export interface Answer {
  columns: string[];
  rows: Cell[][];
}

/** What one query in a study or a report may take. */
export const limits = { seconds: 60, rows: 50_000, characters: 50_000_000, memory: "2GB" };

/** From here on the database reaches these files and folders only, and no setting can change. */
export async function confine(database: Database, files: string[], folders: string[]): Promise<void> {
  await database.run(`
    set allowed_paths = [${files.map(literal).join(", ")}];
    set allowed_directories = [${folders.map(literal).join(", ")}];
    set enable_external_access = false;
    set lock_configuration = true`);
}

const selectOnlyRemedy = "A query is one SELECT over the study's tables. It reaches no file, network or extension.";

const listTablesRemedy = "`trialbook query STUDY 'show tables'` lists the tables.";
const reduceRemedy = "Filter or aggregate in the query.";

function queryError(place: Place | null, error: unknown): InputError {
  if (error instanceof InputError) return error;
  const message = messageOf(error);
  // DuckDB's own advice is to change settings, which are locked.
  if (message.startsWith("Out of Memory")) {
    return new InputError(place, `the query needs more than ${limits.memory} of memory.`, reduceRemedy);
  }
  return new InputError(
    place,
    `the query failed: ${message}`,
    message.startsWith("Permission") ? selectOnlyRemedy : listTablesRemedy,
  );
}

/**
 * Only a query can stand in brackets after FROM. DuckDB's statement types do not tell as much: a WITH that holds a
 * COPY counts as a SELECT, and a PIVOT does not. The files that may be read may be written too, so this guards them.
 */
async function checkSelect(database: Database, sql: string, place: Place | null): Promise<void> {
  if (/^\s*(select|from)\b/i.test(sql)) return;
  try {
    (await database.connection.prepare(`from (\n${withoutClosingSemicolon(sql)}\n)`)).destroySync();
  } catch (error) {
    const message = messageOf(error).replace(/^LINE (\d+)/m, (_, line) => `LINE ${line - 1}`);
    const notQuery = /Parser Error|must be at the top level/.test(message);
    throw notQuery ? new InputError(place, "this is not a SELECT.", selectOnlyRemedy) : new Error(message);
  }
}

/** Runs a user's SELECT and gives its rows a batch at a time. There is always a first batch, for the column names. */
export async function* select(database: Database, sql: string, place: Place | null): AsyncGenerator<Answer> {
  if (!/[^\s;]/.test(sql.replace(/--.*/g, ""))) throw new InputError(place, "the query is empty.", listTablesRemedy);
  await database.run("begin transaction read only");
  let result: DuckDBResult | undefined;
  try {
    const statements = await database.connection.extractStatements(sql);
    if (statements.count !== 1)
      throw new InputError(place, `this is ${statements.count} statements.`, selectOnlyRemedy);
    await checkSelect(database, sql, place);
    const prepared = await statements.prepare(0);
    // A statement left to the garbage collector would wait for the running query on the main thread, and with it the
    // timer that is to stop that query.
    result = await prepared.stream().finally(() => prepared.destroySync());
    const columns = result.deduplicatedColumnNames();
    yield { columns, rows: [] };
    for await (const chunk of result) yield { columns, rows: chunk.getRows().map((row) => row.map(cellOf)) };
  } catch (error) {
    throw queryError(place, error);
  } finally {
    // A result that was not read to its end would block the connection.
    result?.closeSync();
    await database.run("rollback");
  }
}

/** Replaces the closing semicolon with a space, so that positions in error messages stay the same. */
function withoutClosingSemicolon(sql: string): string {
  return sql.replace(/;(?=(?:[\s;]|--.*(?:\n|\r|$)|\/\*[^*]*\*\/)*$)/g, " ");
}

export function subquery(sql: string): string {
  return `(${withoutClosingSemicolon(sql)}\n)`;
}

export function objectsOf({ columns, rows }: Answer): Row[] {
  return rows.map((row) => Object.fromEntries(columns.map((name, index) => [name, row[index] ?? null])));
}

/** SQL whose result would differ at the next build, or would describe the machine that runs it. */
const unrepeatable = new RegExp(
  [
    /\b(?:now|today|random|uuid\w*|gen_random_uuid|transaction_timestamp|txid_current|\w*current_\w+)(?=\s*\()/,
    /\b(?:version|sleep_ms|glob|duckdb_\w+|pragma_\w+)(?=\s*\()/,
    /\b(?:current_(?:date|time|timestamp)|localtime(?:stamp)?|duckdb_views|sqlite_(?:master|schema)|pg_(?:views|settings))\b/,
    /\b(?:using\s+sample|tablesample)\b(?![\s\S]*\brepeatable\b)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);

/** Runs a query whose answer goes into a report, within `limits`. */
export async function answer(database: Database, sql: string, place: Place | null): Promise<Answer> {
  const limitError = (problem: string): InputError => new InputError(place, problem, reduceRemedy);
  const [call] = unrepeatable.exec(withoutQuotesAndComments(sql)) ?? [];
  if (call) throw new InputError(place, `the query uses ${call}, which cannot be reproduced.`, "Use the tables alone.");
  const deadline = performance.now() + limits.seconds * 1000;
  // An interrupt that comes between two batches is lost, so it is repeated.
  const timer = setInterval(() => performance.now() > deadline && database.connection.interrupt(), 100);
  const all: Answer = { columns: [], rows: [] };
  let characters = 0;
  try {
    for await (const { columns, rows } of select(database, sql, place)) {
      all.columns = columns;
      all.rows.push(
        ...rows.map((row) => row.map((cell) => (typeof cell === "number" ? roundedToTwelveDigits(cell) : cell))),
      );
      for (const row of rows) for (const cell of row) characters += String(cell).length;
      if (all.rows.length > limits.rows) throw limitError(`the query gives more than ${limits.rows} rows.`);
      if (characters > limits.characters)
        throw limitError(`the query gives more than ${limits.characters} characters.`);
    }
    return all;
  } catch (error) {
    throw performance.now() > deadline ? limitError(`the query took more than ${limits.seconds} seconds.`) : error;
  } finally {
    clearInterval(timer);
  }
}

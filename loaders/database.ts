import { createRequire } from "node:module";
import type { DuckDBAppender, DuckDBConnection, DuckDBInstance, DuckDBResult, DuckDBValue } from "@duckdb/node-api";
import type { Columns, ColumnType } from "../data/model/tables.js";

/** The package is CommonJS. An `import` would first scan all its files for their exports, and take twice as long. */
export const duckdb: typeof import("@duckdb/node-api") = createRequire(import.meta.url)("@duckdb/node-api");

export type Cell = string | number | boolean | null;
export type Row = Record<string, Cell>;

export function literal(value: string): string {
  return `'${value.replaceAll("'", "''")}'`;
}

export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** A folder called `a=b` on the way to the file must not become a column. */
export const parquetRows = (file: string): string => `read_parquet(${literal(file)}, hive_partitioning = false)`;

/** The SQL test that `column` is one of `values`. */
export function oneOf(column: string, values: readonly string[]): string {
  return values.length === 0 ? "false" : `${column} in (${values.map(literal).join(", ")})`;
}

/** A DuckDB value as JSON has it: numbers as numbers, and dates, lists and the like as their text. */
export function cellOf(value: DuckDBValue): Cell {
  if (typeof value === "bigint") return Number(value);
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (value === null || typeof value !== "object") return value;
  return "toDouble" in value ? value.toDouble() : value.toString();
}

function append(appender: DuckDBAppender, type: ColumnType, cell: Cell | undefined): void {
  if (cell === null || cell === undefined) appender.appendNull();
  else if (type === "VARCHAR") appender.appendVarchar(String(cell));
  else if (type === "BOOLEAN") appender.appendBoolean(cell === true);
  else appender.appendDouble(Number(cell));
}

/** An in-memory DuckDB that loads no extension and does not follow the machine's time zone. */
export class Database {
  private constructor(
    private readonly instance: DuckDBInstance,
    readonly connection: DuckDBConnection,
  ) {}

  static async open(options: Record<string, string> = {}): Promise<Database> {
    const instance = await duckdb.DuckDBInstance.create(":memory:", {
      autoinstall_known_extensions: "false",
      autoload_known_extensions: "false",
      ...options,
    });
    const database = new Database(instance, await instance.connect());
    await database.run("set TimeZone = 'UTC'");
    return database;
  }

  async run(sql: string): Promise<void> {
    await this.connection.run(sql);
  }

  /** Runs statements side by side, each on a connection of its own. If one fails, the others still end first. */
  async runTogether(statements: string[]): Promise<DuckDBResult[]> {
    const running = statements.map(async (sql) => {
      const connection = await this.instance.connect();
      return connection.run(sql).finally(() => connection.closeSync());
    });
    await Promise.allSettled(running);
    return Promise.all(running);
  }

  /** For aggregates and other small results: each row becomes an object. */
  async all<T = Row>(sql: string): Promise<T[]> {
    const rows = (await this.connection.runAndReadAll(sql)).getRowObjects();
    return rows.map(
      (row) => Object.fromEntries(Object.entries(row).map(([name, value]) => [name, cellOf(value)])) as T,
    );
  }

  async first<T = Row>(sql: string): Promise<T | undefined> {
    return (await this.all<T>(`select * from (${sql}\n) limit 1`))[0];
  }

  async create(table: string, columns: Columns): Promise<void> {
    const declarations = Object.entries(columns).map(([name, type]) => `${identifier(name)} ${type}`);
    await this.run(`create or replace table ${identifier(table)} (${declarations.join(", ")})`);
  }

  /** Appends rows one at a time, so that a generator's rows are never all in memory. An absent cell is null. */
  async insert<C extends Columns>(
    table: string,
    columns: C,
    rows: Iterable<RowOf<C>> | AsyncIterable<RowOf<C>>,
  ): Promise<void> {
    const appender = await this.connection.createAppender(table);
    const types = Object.entries(columns);
    try {
      for await (const row of rows) {
        for (const [name, type] of types) append(appender, type, row[name]);
        appender.endRow();
      }
    } finally {
      appender.closeSync();
    }
  }

  close(): void {
    this.connection.closeSync();
    this.instance.closeSync();
  }
}

export type RowOf<C extends Columns> = { readonly [Name in keyof C]?: Cell | undefined };

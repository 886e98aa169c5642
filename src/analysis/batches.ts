import type { DuckDBResult } from "@duckdb/node-api";
import type { Database } from "../../loaders/database.js";

const atOnce = 2;

/**
 * Trials are joined and aggregated a range at a time, so that memory does not grow with their number. Each range has
 * one thread and the results keep their order, so the number of cores changes no sum.
 */
export class Batches {
  private known: string[] | undefined;

  constructor(
    private readonly database: Database,
    private readonly size = 2 ** 18,
  ) {}

  /** Conditions on `trial` that between them cover every trial once. There is at least one. */
  private async conditions(): Promise<string[]> {
    if (this.known) return this.known;
    const last = Number((await this.database.first("select max(trial) as last from trials"))?.last);
    this.known = Array.from(
      { length: Math.max(1, Math.ceil(last / this.size)) },
      (_, index) => `trial between ${index * this.size + 1} and ${(index + 1) * this.size}`,
    );
    return this.known;
  }

  /** The result of a statement for each batch. */
  async *each(sqlOf: (batch: string, index: number) => string): AsyncGenerator<DuckDBResult> {
    const statements = (await this.conditions()).map(sqlOf);
    while (statements.length > 0) yield* await this.database.runTogether(statements.splice(0, atOnce));
  }

  /** Runs `work` while the view `parts` holds the rows that `partsOf` gives for all the batches. */
  async gather<T>(partsOf: (batch: string) => string, work: () => Promise<T>): Promise<T> {
    const tables: string[] = [];
    for await (const _ of this.each((batch, index) => `create or replace table part_${index} as ${partsOf(batch)}`))
      tables.push(`part_${tables.length}`);
    await this.database.run(`create or replace view parts as from ${tables.join(" union all from ")}`);
    const result = await work();
    await this.database.run(`drop view parts; drop table ${tables.join("; drop table ")}`);
    return result;
  }
}

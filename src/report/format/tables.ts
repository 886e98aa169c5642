import { join } from "node:path";
import { literal } from "../../../loaders/database.js";
import type { Analysis } from "../../analysis/analysis.js";
import { resultTables } from "../../analysis/results/index.js";

export type TableFiles = Record<string, string>;

const parquet = "(format parquet, compression zstd)";

/** Computes the result tables. Each is written on another thread while the next ones are computed. */
export async function writeResults(analysis: Analysis, folder: string): Promise<TableFiles> {
  const files: TableFiles = {};
  let writing: Promise<unknown> = Promise.resolve();
  try {
    for (const table of resultTables) {
      await analysis.compute(table);
      const target = join(folder, `${table.name}.parquet`);
      const copy = `copy ${table.name} to ${literal(target)} ${parquet}`;
      writing = writing.then(() => analysis.database.runTogether([copy]));
      // Its failure is handled below.
      writing.catch(() => {});
      files[table.name] = target;
    }
  } finally {
    await writing;
  }
  return files;
}

import { type Coded, Codes } from "../coded.js";
import type { RowGroup } from "../parquet.js";
import type { Report, Rows } from "../report.js";

/** One scorer's grades. Row `i` is that of trial `i + 1`. */
export interface Grades {
  /** The code is -1 where the scorer has no grade for the trial. */
  status: Coded;
  /** NaN where there is none. */
  score: Float64Array;
}

/**
 * The trial of each row. These numbers are most of the file's bytes. A scorer's rows are in their order, so where
 * there is no gap between the first and the last, they need not be fetched.
 */
async function trialsIn(group: RowGroup<Rows["grades"]>): Promise<(row: number) => number> {
  const scorers = group.bounds("scorer");
  const { min = 0, max = -1 } = group.bounds("trial");
  const hasOneScorer = scorers.min !== undefined && scorers.min === scorers.max;
  if (hasOneScorer && max - min + 1 === group.length) return (row) => min + row;
  const { trial } = await group.read(["trial"]);
  return (row) => trial[row];
}

export async function loadGrades(report: Report, name: string): Promise<Grades> {
  const [{ length }, table] = await Promise.all([report.table("trials"), report.table("grades")]);
  const codes = new Codes();
  const wanted = codes.of(name);
  const statuses = new Int32Array(length).fill(-1);
  const scores = new Float64Array(length).fill(Number.NaN);
  await table.eachGroup({ column: "scorer", values: [name] }, async (group) => {
    const [{ scorer, status, score }, trialAt] = await Promise.all([
      group.read(["scorer", "status", "score"], codes),
      trialsIn(group),
    ]);
    for (let row = 0; row < scorer.length; row++) {
      if (scorer[row] !== wanted) continue;
      const at = trialAt(row) - 1;
      statuses[at] = status[row];
      scores[at] = score[row] ?? Number.NaN;
    }
  });
  return { status: { names: codes.names, codes: statuses }, score: scores };
}

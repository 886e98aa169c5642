import { describePlace, InputError } from "../../data/model/error.js";
import { baseTables } from "../../data/model/tables.js";
import { trialKey } from "../../data/model/trial-columns.js";
import { isConstant } from "../fields/fields.js";
import type { Loading } from "../loading.js";
import type { TypedRow } from "../relation.js";
import { findConflict } from "./conflicts.js";
import type { GradeColumns } from "./grade-columns.js";
import { duplicateRemedy } from "./merge-rows.js";
import { type BaseRelation, type RecordedGrades, type RowTrials, recordedColumns } from "./relations.js";
import type { AssembledTrials } from "./trials.js";
import { storeWithTrials } from "./with-trials.js";

const scoreGroupColumns = {
  scorer: "VARCHAR NOT NULL",
  scorer_version: "VARCHAR",
  criteria_version: "VARCHAR",
  settings: "VARCHAR",
  are_verdicts: "BOOLEAN NOT NULL",
  rows: "BIGINT NOT NULL",
  low: "DOUBLE",
  high: "DOUBLE",
  has_fractions: "BOOLEAN NOT NULL",
  /** Scores that are left out because their status is not `scored`. */
  left_out: "BIGINT NOT NULL",
} as const;

/** A summary of one scorer's grades, or its verdicts, that share their versions and settings. */
export type ScoreGroup = TypedRow<typeof scoreGroupColumns>;

export interface RecordedScores {
  recorded: RecordedGrades;
  scoreGroups: ScoreGroup[];
}

const texts = ["scorer", "status", "scorer_version", "criteria_version", "criterion", "reason", "settings"] as const;

/** Stores one grade of each source row with its trial, and gives the query for them. Constant texts are not stored. */
async function storeGrades(loading: Loading, { fields, values }: GradeColumns, rowTrials: RowTrials): Promise<string> {
  const varying = texts.filter((name) => !isConstant(values[name])).map((name) => `${values[name]} as ${name}`);
  const constant = texts
    .filter((name) => isConstant(values[name]))
    .map((name) => `${values[name]}::varchar as ${name}`);
  const grades = `select _id, _file, _row, ${values.score}::double as given, ${varying} from ${fields.from}`;
  const table = await storeWithTrials(loading, grades, rowTrials);
  return `select * replace (coalesce(status, if(given is null, 'unscored', 'scored')) as status),
      if(coalesce(status, 'scored') = 'scored', given, null) as score,
      if(is_later_row, ${loading.fileNameSql()}, null) as grade_source, if(is_later_row, _row, null) as grade_row
    from (select *, ${constant} from ${table})`;
}

async function refuseDuplicateGrades(
  loading: Loading,
  recorded: RecordedGrades,
  trials: BaseRelation<"trials">,
): Promise<void> {
  const from = `(from ${recorded} join (select trial, ${trialKey} from ${trials}) using (trial))`;
  const [first, second] =
    (await findConflict(loading, { from, by: [...trialKey, "scorer", "criterion"], value: "_id" })) ?? [];
  if (!first || !second) return;
  const problem = `this is a duplicate of the grade in ${describePlace(loading.placeOf(first))} (${first.subject}).`;
  throw new InputError(loading.placeOf(second), problem, `${duplicateRemedy} If they are separate scorers, name each.`);
}

/** Makes `recorded`: every grade and verdict in the sources, with its trial. */
export async function assembleRecorded(
  loading: Loading,
  grades: GradeColumns[],
  { trials, rowTrials, hasMergedRows }: AssembledTrials,
): Promise<RecordedScores> {
  const queries: string[] = [];
  for (const grade of grades) queries.push(await storeGrades(loading, grade, rowTrials));
  const recorded = await loading.db.union("recorded", recordedColumns, queries);
  if (hasMergedRows) await refuseDuplicateGrades(loading, recorded, trials);
  const scoreGroups = await loading.db.rows(
    `select scorer, scorer_version, criteria_version, settings, criterion is not null as are_verdicts,
      count(*) as rows, min(score) as low, max(score) as high,
      coalesce(bool_or(score <> floor(score)), false) as has_fractions, count(given) - count(score) as left_out
    from ${recorded} group by all order by all`,
    scoreGroupColumns,
  );
  return { recorded, scoreGroups };
}

export function recordedVerdicts(
  { db }: Loading,
  { recorded, scoreGroups }: RecordedScores,
): Promise<BaseRelation<"verdicts">> {
  if (!scoreGroups.some((group) => group.are_verdicts)) return db.create("verdicts", baseTables.verdicts.columns);
  return db.table("verdicts", baseTables.verdicts.columns, `from ${recorded} where criterion is not null`);
}

/** The groups of a scorer's grades, without those of its verdicts. */
export function gradeGroupsOf(scorer: string, groups: ScoreGroup[]): ScoreGroup[] {
  return groups.filter((group) => group.scorer === scorer && !group.are_verdicts);
}

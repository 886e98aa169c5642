import { type BaseTableName, baseTables } from "../../data/model/tables.js";
import { copiedColumns, propertyOfTrialColumns } from "../../data/model/trial-columns.js";
import { originColumns } from "../loading.js";
import type { Relation } from "../relation.js";

// The relations that pass from one step of the load to another. `assemble.ts` shows which step makes and reads each.

export type BaseRelation<Name extends BaseTableName> = Relation<(typeof baseTables)[Name]["columns"]>;

/** `_id` is a number that no other source row of the load has. */
export const rowIdColumns = { _id: "BIGINT NOT NULL", ...originColumns } as const;

/** What a source's row can say of its trial and its task. */
export const rowValueColumns = {
  task: "VARCHAR NOT NULL",
  configuration: "VARCHAR NOT NULL",
  repeat: "VARCHAR",
  cluster: "VARCHAR",
  task_version: "VARCHAR",
  task_weight: "DOUBLE",
  prompt: "VARCHAR",
  target: "VARCHAR",
  ...propertyOfTrialColumns("type", copiedColumns),
} as const;
export type RowValueName = keyof typeof rowValueColumns;
export const rowValueNames = Object.keys(rowValueColumns) as RowValueName[];

/** A row of a source. `scorer` and `criterion` tell a trial's rows apart where it has one for each grade. */
export const sourceRowColumns = {
  ...rowIdColumns,
  ...rowValueColumns,
  scorer: "VARCHAR",
  criterion: "VARCHAR",
} as const;
export type SourceRows = Relation<typeof sourceRowColumns>;

/** A task of the study's `tasks` table. `cluster` is null where it names none, and `workspace` is a digest. */
export const listedTaskColumns = {
  task: "VARCHAR",
  cluster: "VARCHAR",
  version: "VARCHAR",
  prompt: "VARCHAR",
  target: "VARCHAR",
  weight: "DOUBLE",
  workspace: "VARCHAR",
} as const;
export type ListedTasks = Relation<typeof listedTaskColumns>;

export const taskTexts = ["prompt", "target"] as const;

const describedTaskColumns = {
  task: "VARCHAR",
  cluster: "VARCHAR",
  version: "VARCHAR",
  weight: "DOUBLE",
  /** The `_id` of a row that has the task's text. It is null where no row has one, or the task's rows disagree on it. */
  prompt_row: "BIGINT",
  target_row: "BIGINT",
} as const;

export const taskInRowsColumns = {
  ...describedTaskColumns,
  has_several_prompts: "BOOLEAN",
  has_several_targets: "BOOLEAN",
  has_several_clusters: "BOOLEAN",
  has_several_weights: "BOOLEAN",
} as const;
/** What the sources' rows say of each task. */
export type TasksInRows = Relation<typeof taskInRowsColumns>;

export const mergedTaskColumns = { ...describedTaskColumns, workspace: "VARCHAR" } as const;
/** What the study's `tasks` table or else the rows say of each task, without its texts. */
export type MergedTasks = Relation<typeof mergedTaskColumns>;

/** The trial of each source row. `is_later_row` says that an earlier row of the sources is the trial's own. */
export const rowTrialColumns = {
  _id: "BIGINT NOT NULL",
  trial: "INTEGER NOT NULL",
  is_later_row: "BOOLEAN NOT NULL",
} as const;
export type RowTrials = Relation<typeof rowTrialColumns>;

/**
 * A grade in the sources or, with a `criterion`, a verdict. `given` is the source's score whatever the status, and
 * `score` is set only where the status is `scored`.
 */
export const recordedColumns = {
  ...rowIdColumns,
  trial: "INTEGER NOT NULL",
  scorer: "VARCHAR NOT NULL",
  criterion: "VARCHAR",
  status: "VARCHAR NOT NULL",
  given: "DOUBLE",
  score: "DOUBLE",
  reason: "VARCHAR",
  scorer_version: "VARCHAR",
  criteria_version: "VARCHAR",
  settings: "VARCHAR",
  grade_source: baseTables.grades.columns.grade_source,
  grade_row: baseTables.grades.columns.grade_row,
} as const;
export type RecordedGrades = Relation<typeof recordedColumns>;

/** The query for a base table's rows in their stored order. Texts with few values may be enums, which write faster. */
export interface OrderedRows {
  orderedQuery: string;
}

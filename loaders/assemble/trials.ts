import { recordOf } from "../../data/model/record-of.js";
import { baseTables } from "../../data/model/tables.js";
import {
  copiedColumns,
  type TrialColumnName,
  trialColumnNames,
  trialColumns,
  trialKey,
} from "../../data/model/trial-columns.js";
import { literal } from "../database.js";
import { isConstant } from "../fields/fields.js";
import type { Loading } from "../loading.js";
import { mergeRows } from "./merge-rows.js";
import {
  type BaseRelation,
  type ListedTasks,
  type OrderedRows,
  type RowTrials,
  type RowValueName,
  rowTrialColumns,
  type SourceRows,
  type TasksInRows,
  taskTexts,
} from "./relations.js";
import type { CombinedSources } from "./source-rows.js";

interface TasksAndConfigurations {
  tasks: BaseRelation<"tasks">;
  listedTasks: ListedTasks;
  tasksInRows: TasksInRows;
  configurations: BaseRelation<"configurations">;
}

export interface AssembledTrials {
  trials: BaseRelation<"trials">;
  orderedTrials: OrderedRows;
  rowTrials: RowTrials;
  /** Some trials have several rows in the sources. */
  hasMergedRows: boolean;
}

/** The SQL for each column of `trials`, but for the key and the trial's number. */
type TrialValues = Record<Exclude<TrialColumnName, "trial" | (typeof trialKey)[number]>, string>;

interface TrialSql {
  /** Over the source row `r` and the lookups. */
  values: TrialValues;
  /** The tables of tasks that the values read, by alias. */
  lookups: Record<string, TasksInRows | ListedTasks>;
}

async function trialSqlOf(
  loading: Loading,
  { constants }: CombinedSources,
  { tasksInRows, listedTasks }: TasksAndConfigurations,
): Promise<TrialSql> {
  const given = (name: RowValueName): string => constants.get(name) ?? `r.${name}`;
  const unlessSameAsTask = async (name: "prompt" | "target"): Promise<string> => {
    const mayDiffer = `select 1 from ${tasksInRows} where has_several_${name}s union all select 1 from ${listedTasks} where ${name} is not null`;
    if (given(name) === "null" || !(await loading.db.hasRows(mayDiffer))) return "null";
    return `case when listed.${name} is not null then nullif(${given(name)}, listed.${name})
      when in_rows.${name}_row is null then ${given(name)} end`;
  };
  const listsVersions = await loading.db.hasRows(`from ${listedTasks} where version is not null`);
  const values = {
    ...recordOf(copiedColumns, given),
    outcome: given("outcome") === "null" ? "'completed'" : `coalesce(${given("outcome")}, 'completed')`,
    // The file's number sorts faster than its name, which replaces it afterwards.
    source: loading.files.length > 1 ? "r._file" : literal(loading.files[0]?.name ?? ""),
    source_row: "r._row",
    task_version: listsVersions ? `coalesce(${given("task_version")}, listed.version)` : given("task_version"),
    trial_prompt: await unlessSameAsTask("prompt"),
    trial_target: await unlessSameAsTask("target"),
  };
  const hasTexts = values.trial_prompt !== "null" || values.trial_target !== "null";
  return {
    values,
    lookups: { ...(hasTexts && { in_rows: tasksInRows }), ...((hasTexts || listsVersions) && { listed: listedTasks }) },
  };
}

/** Makes an enum for each column of the key. Enums sort as small numbers, in the order of their texts' bytes. */
async function createKeyEnums(
  { db }: Loading,
  rows: SourceRows,
  { tasks, configurations }: TasksAndConfigurations,
): Promise<void> {
  // The empty text keeps an enum from having no values.
  for (const [name, from] of Object.entries({ task: tasks, configuration: configurations, repeat: rows }))
    await db.run(`create type ${name}_id as enum (select ${name} from ${from} union select '' order by 1)`);
}

/** Gives the name of a table of the rows in the trials' order. It has the key as enums, `_id`, and the values that vary. */
async function sortRows(loading: Loading, rows: SourceRows, { values, lookups }: TrialSql): Promise<string> {
  const table = loading.fresh("sorted_rows");
  const varying = Object.entries(values).filter(([, sql]) => !isConstant(sql));
  const joins = Object.entries(lookups).map(
    ([alias, relation]) => `left join ${relation} as ${alias} on ${alias}.task = r.task`,
  );
  await loading.db.run(`create table ${table} as
    select ${trialKey.map((name) => `r.${name}::${name}_id as ${name}`)}, _id, ${varying.map(([name, sql]) => `${sql} as ${name}`)}
    from ${rows} r ${joins.join(" ")} order by 1, 2, 3`);
  return table;
}

/** The query for `trials` from the sorted rows. */
async function orderedTrialsOf(loading: Loading, sortedRows: string, values: TrialValues): Promise<OrderedRows> {
  const { repeats } = await loading.db.onlyRow("select len(enum_range(null::repeat_id)) as repeats", {
    repeats: "BIGINT NOT NULL",
  });
  // An enum is written to Parquet in a third of the time. Each row group repeats its values, so they have to be few.
  const asEnum = (text: string): string => `${text}::enum(${text})`;
  const columns: Record<string, string> = {
    trial: "(rowid + 1)::integer",
    task: "task::varchar",
    repeat: repeats > 1000 ? "repeat::varchar" : "repeat",
    outcome: isConstant(values.outcome) ? asEnum(values.outcome) : "outcome",
    source: isConstant(values.source) ? asEnum(values.source) : loading.fileNameSql("source"),
  };
  const constants = new Map(Object.entries(values).filter(([, sql]) => isConstant(sql)));
  const sqlOf = (name: TrialColumnName): string =>
    columns[name] ?? (constants.has(name) ? `${constants.get(name)}::${trialColumns[name].type}` : name);
  return { orderedQuery: `select ${trialColumnNames.map((name) => `${sqlOf(name)} as ${name}`)} from ${sortedRows}` };
}

async function warnOfTextsPerTrial(
  loading: Loading,
  trials: BaseRelation<"trials">,
  values: TrialValues,
): Promise<void> {
  for (const name of taskTexts.filter((name) => values[`trial_${name}`] !== "null")) {
    const { tasks } = await loading.db.onlyRow(
      `select count(distinct task) as tasks from ${trials} where trial_${name} is not null`,
      { tasks: "BIGINT NOT NULL" },
    );
    if (tasks > 0)
      loading.warn(
        `For ${tasks} of the tasks, trials have a ${name} of their own, which the task's pin does not cover.`,
      );
  }
}

/** Makes `trials`: one row for each task, configuration and repeat, numbered in that order. */
export async function assembleTrials(
  loading: Loading,
  sources: CombinedSources,
  known: TasksAndConfigurations,
): Promise<AssembledTrials> {
  const { db } = loading;
  await createKeyEnums(loading, sources.rows, known);
  const trialSql = await trialSqlOf(loading, sources, known);
  let sortedRows = await sortRows(loading, sources.rows, trialSql);
  const repeatsKey = trialKey.map((name) => `${name} = lag(${name}) over ()`).join(" and ");
  const hasMergedRows = await db.hasRows(
    `from (select ${repeatsKey} as repeats_key from ${sortedRows}) where repeats_key`,
  );
  if (hasMergedRows) {
    await db.run(`drop table ${sortedRows}`);
    sortedRows = await sortRows(loading, await mergeRows(loading, sources), trialSql);
  }
  const orderedTrials = await orderedTrialsOf(loading, sortedRows, trialSql.values);
  const trials = await db.view("trials", baseTables.trials.columns, orderedTrials.orderedQuery);
  const hasSameKey = trialKey.map((name) => `t.${name} = r.${name}::${name}_id`).join(" and ");
  const rowTrials = await db.view(
    "row_trials",
    rowTrialColumns,
    hasMergedRows
      ? `select t.rowid + 1 as trial, r._id, r._id <> t._id as is_later_row from ${sources.rows} r join ${sortedRows} t on ${hasSameKey}`
      : `select rowid + 1 as trial, _id, false as is_later_row from ${sortedRows}`,
  );
  await warnOfTextsPerTrial(loading, trials, trialSql.values);
  return { trials, orderedTrials, rowTrials, hasMergedRows };
}

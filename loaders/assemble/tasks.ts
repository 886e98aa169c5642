import { quoted } from "../../data/model/error.js";
import type { Loading } from "../loading.js";
import { refuseConflict } from "./conflicts.js";
import { storePinnedTasks } from "./pinned-tasks.js";
import {
  type BaseRelation,
  type ListedTasks,
  mergedTaskColumns,
  type RowValueName,
  type TasksInRows,
  taskInRowsColumns,
  taskTexts,
} from "./relations.js";
import { warnOfSimilarNames } from "./similar-names.js";
import type { CombinedSources } from "./source-rows.js";
import { checkAgainstList } from "./task-list.js";
import { checkWeights } from "./weights.js";

/** What the rows say of each task. Texts are compared by their digests, so that none is copied. */
async function tasksInRowsOf(loading: Loading, { rows, constants }: CombinedSources): Promise<TasksInRows> {
  const given = (name: RowValueName): string => (constants.get(name) === "null" ? "null::varchar" : name);
  const distinctRows = `select task, ${given("cluster")} as cluster, ${given("task_version")} as task_version,
      ${given("task_weight")} as task_weight, ${taskTexts.map((name) => `md5_number(${given(name)}) as ${name}_digest`)},
      min(_id) as _id
    from ${rows} group by all`;
  const agreedRow = (name: string): string =>
    `if(min(${name}_digest) = max(${name}_digest), min(_id) filter (${name}_digest is not null), null) as ${name}_row,
    min(${name}_digest) <> max(${name}_digest) as has_several_${name}s`;
  const tasks = await loading.db.table(
    "tasks_in_rows",
    taskInRowsColumns,
    `select task, if(min(cluster) = max(cluster), min(cluster), null) as cluster, ${taskTexts.map(agreedRow)},
      min(cluster) <> max(cluster) as has_several_clusters,
      min(task_weight)::double as weight, min(task_weight) <> max(task_weight) as has_several_weights,
      string_agg(distinct task_version, ', ' order by task_version) as version
    from (${distinctRows}) group by task`,
  );
  const several = await loading.db.onlyRow(
    `select bool_or(has_several_clusters) as clusters, bool_or(has_several_weights) as weights from ${tasks}`,
    { clusters: "BOOLEAN", weights: "BOOLEAN" },
  );
  if (several.clusters) {
    const remedy =
      "A task belongs to one cluster. If ids start again in each cluster, join the two with `task: { sql: ... }`.";
    await refuseConflict(loading, { from: rows.name, by: ["task"], value: "cluster" }, "cluster", remedy);
  }
  if (several.weights) {
    const remedy =
      "A task has one weight, the same in all its rows. Correct one, or take the weights from a `tasks` table.";
    await refuseConflict(loading, { from: rows.name, by: ["task"], value: "task_weight" }, "weight", remedy);
  }
  return tasks;
}

/** Makes `tasks`, from the study's own list of tasks and from what the rows say of them. */
export async function assembleTasks(
  loading: Loading,
  sources: CombinedSources,
  listed: ListedTasks,
): Promise<{ tasks: BaseRelation<"tasks">; tasksInRows: TasksInRows }> {
  const { db } = loading;
  const inRows = await tasksInRowsOf(loading, sources);
  if (loading.study.settings.tasks) await checkAgainstList(loading, sources.rows, inRows, listed);
  const merged = await db.table(
    "merged_tasks",
    mergedTaskColumns,
    `select task, workspace, prompt_row, target_row,
      ${["cluster", "version", "weight"].map((name) => `coalesce(l.${name}, r.${name}) as ${name}`)}
    from ${listed} l full join ${inRows} r using (task)`,
  );
  const tasks = await storePinnedTasks(loading, sources, { merged, listed });
  await checkWeights(loading, tasks, sources.rows);
  const clusters = await db.onlyRow(
    `select count(cluster) as given, count(*) - count(cluster) as lacking, min(task) filter (cluster is null) as example from ${merged}`,
    { given: "BIGINT NOT NULL", lacking: "BIGINT NOT NULL", example: "VARCHAR" },
  );
  if (clusters.given > 0 && clusters.example !== null && sources.constants.get("cluster") !== "null")
    loading.warn(
      `Tasks without a cluster were each made their own (${clusters.lacking}, such as ${quoted(clusters.example)}).`,
    );
  await warnOfSimilarNames(loading, "task ids", `select task as name from ${tasks}`);
  if (clusters.given > 0)
    await warnOfSimilarNames(
      loading,
      "clusters",
      `select distinct cluster as name from ${merged} where cluster is not null`,
    );
  return { tasks, tasksInRows: inRows };
}

import { z } from "zod";
import { type Strength, strengths } from "../../data/model/pin.js";
import type { Database } from "../../loaders/database.js";

export interface Tasks {
  /** Ordered by cluster, then by name. A task's place here is its index everywhere. */
  names: string[];
  pins: string[];
  strengths: Strength[];
  versions: (string | null)[];
  /** Null throughout where the study has none. Otherwise only a task without trials can lack one. */
  weights: (number | null)[];
  /** The index of every task. */
  every: Int32Array;
  clusterOf: Int32Array;
  clusters: string[];
}

const isText = (value: unknown): value is string => typeof value === "string";
const isNumber = (value: unknown): value is number => typeof value === "number";

/** `z.array` would copy the column, and make an object for each cell. */
const columnOf = <T>(fits: (value: unknown) => value is T): z.ZodType<T[]> =>
  z.custom<T[]>((cells) => Array.isArray(cells) && cells.every(fits));

/** Read by column, since a study may have a million tasks. */
const taskColumns = z.object({
  names: columnOf(isText),
  pins: columnOf(isText),
  strengths: columnOf((value): value is Strength => strengths.some((strength) => strength === value)),
  versions: columnOf((value) => value === null || isText(value)),
  weights: columnOf((value) => value === null || isNumber(value)),
  clusters: columnOf(isText),
  clusterOf: columnOf(isNumber),
});

/** Also makes the table `task_index`, which has the same numbering for SQL. */
export async function readTasks(database: Database): Promise<Tasks> {
  await database.run(`
    create table task_index as
    select task, (row_number() over (order by cluster, task) - 1)::integer as task_index,
      (dense_rank() over (order by cluster) - 1)::integer as cluster_index
    from tasks`);
  const result = await database.connection.runAndReadAll(`
    select task as names, pin as pins, strength as strengths, version as versions, cluster as clusters,
      weight as weights, cluster_index as "clusterOf"
    from tasks join task_index using (task) order by task_index`);
  const columns = taskColumns.parse(result.getColumnsObject());
  return {
    ...columns,
    every: Int32Array.from(columns.names.keys()),
    clusterOf: Int32Array.from(columns.clusterOf),
    clusters: [...new Set(columns.clusters)],
  };
}

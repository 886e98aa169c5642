import { baseTables } from "../../data/model/tables.js";
import type { Loading } from "../loading.js";
import { type BaseRelation, type ListedTasks, type MergedTasks, taskTexts } from "./relations.js";
import type { CombinedSources } from "./source-rows.js";

/** A task's pin, as `pinOf` would give it, from its `json`. DuckDB writes `\u001F` where RFC 8785 has `\u001f`. */
function pinSql(json: string): string {
  const lowered = ["0B", "0E", "0F", "1A", "1B", "1C", "1D", "1E", "1F"].reduce(
    (sql, code) => `replace(${sql}, '\\u00${code}', '\\u00${code.toLowerCase()}')`,
    `replace(${json}, '\\\\', chr(1))`,
  );
  return `sha256(if(contains(${json}, '\\u00'), replace(${lowered}, chr(1), '\\\\'), ${json}))`;
}

const pinnedJson =
  "json_object('prompt', prompt, 'target', target, 'task', task, 'version', version, 'workspace', workspace)::varchar";

/** Stores `tasks`, each with its texts and its pin. The rows are in no order. */
export async function storePinnedTasks(
  { db }: Loading,
  { rows, constants }: CombinedSources,
  { merged, listed }: { merged: MergedTasks; listed: ListedTasks },
): Promise<BaseRelation<"tasks">> {
  const inRows = taskTexts.filter((name) => constants.get(name) !== "null");
  const texts = taskTexts.map(
    (name) => `coalesce(l.${name}${inRows.includes(name) ? `, of_${name}.${name}` : ""}) as ${name}`,
  );
  const tasks = await db.create("tasks", baseTables.tasks.columns);
  const insertWhere = (condition: string): string => {
    const chosen = `(from ${merged} where ${condition})`;
    // A join copies its rows, so it gets only those with the texts that it needs.
    const joins = inRows.map(
      (name) => `left join (from ${rows} where _id in (select ${name}_row from ${chosen})) of_${name}
        on of_${name}._id = m.${name}_row`,
    );
    return `insert into ${tasks} by name
      select task, coalesce(cluster, task) as cluster, version, prompt, target, weight, ${pinSql("json")} as pin,
        case when coalesce(prompt, workspace) is not null then 'content' when version is not null then 'declared'
          else 'unknown' end as strength
      from (select *, ${pinnedJson} as json
        from (select m.*, ${texts} from ${chosen} m left join (from ${listed} where ${condition}) l using (task) ${joins.join(" ")}))`;
  };
  // DuckDB gives 120,000 rows to one thread, however long their texts are.
  await db.runTogether([0, 1].map((half) => insertWhere(`hash(task) % 2 = ${half}`)));
  return tasks;
}

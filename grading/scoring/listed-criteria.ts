import { InputError, quoted } from "../../data/model/error.js";
import type { Scorer } from "../../data/model/scorer.js";
import { baseTables } from "../../data/model/tables.js";
import { OutOfMemoryError } from "../../loaders/limits.js";
import type { Loading } from "../../loaders/loading.js";
import type { Relation, RowOf } from "../../loaders/relation.js";
import type { UnscoredTables } from "../../loaders/scoring-step.js";
import { Rubrics, rubricFormats } from "../rubrics/rubrics.js";
import type { ScorerSetup } from "../scorer-setup.js";
import { filesOfScorer } from "./files.js";

const { columns } = baseTables.criteria;

/** A rubric that is only attached may be any document, so one that cannot be read is no error unless it is mapped. */
async function attachedRubrics(loading: Loading, name: string, scorer: Scorer): Promise<Rubrics | undefined> {
  const { criteria } = scorer;
  const { rubrics: files } = await filesOfScorer(loading.study, name, scorer);
  if (!criteria || !files.some(({ format }) => rubricFormats.includes(format))) return undefined;
  return Rubrics.read(loading, files, criteria, ["scorers", name, "criteria"]).catch((error) => {
    if (criteria.columns || !(error instanceof InputError) || error instanceof OutOfMemoryError) throw error;
    loading.warn(`The criteria of ${quoted(name)} are pinned, but not listed: ${error.message.replace("\n", " ")}`);
    return undefined;
  });
}

function* rowsOf(scorer: string, { byTask, shared }: Rubrics, tasks: string[]): Iterable<RowOf<typeof columns>> {
  for (const task of byTask.size === 0 ? [null] : tasks) {
    const rubric = (task !== null && byTask.get(task)) || shared;
    for (const criterion of rubric?.criteria ?? []) yield { scorer, task, ...criterion };
  }
}

/** The rubrics of every scorer that has some, whether it scores by them or only has them attached. */
export async function rubricsByScorer(loading: Loading, setups: ScorerSetup[]): Promise<Map<string, Rubrics>> {
  const found = new Map<string, Rubrics>();
  for (const [name, scorer] of Object.entries(loading.study.settings.scorers)) {
    const rubrics =
      setups.find((setup) => setup.name === name)?.rubrics ?? (await attachedRubrics(loading, name, scorer));
    if (rubrics) found.set(name, rubrics);
  }
  return found;
}

export async function listCriteria(
  loading: Loading,
  tables: UnscoredTables,
  byScorer: Map<string, Rubrics>,
): Promise<Relation<typeof columns>> {
  const { db } = loading;
  const criteria = await db.create(loading.fresh("listed_criteria"), columns);
  for (const [name, rubrics] of byScorer) {
    const tasks = await db.rows(`select task from ${tables.tasks}`, { task: "VARCHAR NOT NULL" });
    await db.insert(
      criteria.name,
      columns,
      rowsOf(
        name,
        rubrics,
        tasks.map(({ task }) => task),
      ),
    );
  }
  return criteria;
}

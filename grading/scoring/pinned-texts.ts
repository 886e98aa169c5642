import { sha256 } from "../../data/model/pin.js";
import type { Scorer } from "../../data/model/scorer.js";
import { baseTables } from "../../data/model/tables.js";
import type { Loading } from "../../loaders/loading.js";
import type { Relation, RowOf } from "../../loaders/relation.js";
import type { ComputedScores, UnscoredTables } from "../../loaders/scoring-step.js";
import { plainTextOf } from "../../loaders/tables/text.js";
import { configurationsOf } from "../../runner/plan/configurations.js";
import { judgeText } from "../judges/prompts.js";
import { rubricText } from "../rubrics/criteria.js";
import type { Rubrics } from "../rubrics/rubrics.js";
import type { ScorerSetup } from "../scorer-setup.js";
import { filesOfScorer } from "./files.js";
import type { StoredRecords } from "./stored-records.js";

const { columns } = baseTables.pinned_texts;
type Text = RowOf<typeof columns>;

/** The formats of an attached rubric that is prose, and is shown as it was written. */
const proseFormats = ["md", "markdown", "txt", "text"];

function criteriaTexts(owner: string, { byTask, shared }: Rubrics, tasks: string[], setup?: ScorerSetup): Text[] {
  const taskWithShared = tasks.find((task) => !byTask.has(task));
  return tasks.flatMap((task) => {
    const rubric = byTask.get(task) ?? (task === taskWithShared ? shared : undefined);
    if (!rubric) return [];
    const pin = setup?.rubrics ? setup.rubricOf(task).pin.pin : null;
    return [{ kind: "criteria", owner, task: rubric === shared ? null : task, pin, text: rubricText(rubric) }];
  });
}

async function proseTexts({ study }: Loading, owner: string, scorer: Scorer, tasks: string[]): Promise<Text[]> {
  const texts: Text[] = [];
  const known = new Set(tasks);
  for (const file of (await filesOfScorer(study, owner, scorer)).rubrics)
    if (proseFormats.includes(file.format) && (file.task === undefined || known.has(file.task)))
      texts.push({ kind: "criteria", owner, task: file.task ?? null, text: (await plainTextOf(file)).trim() });
  return texts;
}

async function agentTexts({ db, study }: Loading, tables: UnscoredTables): Promise<Text[]> {
  if (!study.settings.run) return [];
  const templates = new Map(
    (await configurationsOf(study)).flatMap(({ template }) => (template ? [[sha256(template), template]] : [])),
  );
  const users = await db.rows(
    `select configuration as owner, pin, settings ->> 'prompt_template' as digest from ${tables.configurations} where digest not null`,
    { owner: "VARCHAR NOT NULL", pin: "VARCHAR NOT NULL", digest: "VARCHAR NOT NULL" },
  );
  return users.flatMap(({ digest, ...user }) => {
    const text = templates.get(digest);
    return text === undefined ? [] : [{ kind: "agent_prompt", ...user, text }];
  });
}

interface TextInputs extends Pick<ComputedScores, "grades" | "pins"> {
  setups: ScorerSetup[];
  rubrics: Map<string, Rubrics>;
  stored: StoredRecords;
}

/** The texts of the earlier pins that some grade of the study still has. `grades/` holds them, oldest first. */
function earlierTextsQuery(tables: UnscoredTables, current: string, { grades, pins, stored }: TextInputs): string {
  return `with earlier as (
      select if(kind = 'scorer', 'judge_prompt', kind) as kind, scorer as owner, pin, max(text) as text, min(position) as position
      from ${stored} semi join ${pins} using (kind, scorer, pin)
      where type = 'pin' and (kind = 'criteria' or json_exists(covers, '$.judge')) group by kind, scorer, pin),
    used as (
      select distinct scorer as owner, criteria_pin as pin, own.task
      from ${grades} join ${tables.trials} t using (trial)
        left join (from ${current} where kind = 'criteria') own on own.owner = scorer and own.task = t.task
      where criteria_pin in (select pin from earlier))
    select kind, owner, task, pin, text, position
    from (from earlier anti join ${current} using (kind, owner, pin)) left join used using (owner, pin)`;
}

/** The text of each rubric, judge's prompt and agent's prompt that the study's pins cover. */
export async function listPinnedTexts(
  loading: Loading,
  tables: UnscoredTables,
  inputs: TextInputs,
): Promise<Relation<typeof columns>> {
  const { db, study } = loading;
  const scorers = Object.entries(study.settings.scorers);
  const taskRows = scorers.some(([, { criteria }]) => criteria?.path)
    ? await db.rows(`select task from ${tables.tasks} order by task`, { task: "VARCHAR NOT NULL" })
    : [];
  const tasks = taskRows.map(({ task }) => task);
  const texts = [await agentTexts(loading, tables)];
  for (const [owner, scorer] of scorers) {
    const [setup, rubrics] = [inputs.setups.find(({ name }) => name === owner), inputs.rubrics.get(owner)];
    texts.push(rubrics ? criteriaTexts(owner, rubrics, tasks, setup) : await proseTexts(loading, owner, scorer, tasks));
    if (setup && scorer.judge)
      texts.push([{ kind: "judge_prompt", owner, pin: setup.pin.pin, text: judgeText(setup) }]);
  }
  const current = await db.tableOfRows(loading.fresh("current_texts"), columns, texts.flat());
  if (inputs.setups.length === 0 && texts.flat().length === 0) return current;
  return db.table(
    loading.fresh("pinned_texts"),
    columns,
    `select kind, owner, task, pin, text,
      (row_number() over (partition by kind, owner, task order by position nulls last, pin))::integer as revision
    from (from ${current} union all by name (${earlierTextsQuery(tables, current.name, inputs)}))`,
  );
}

import type { ResolvedScorer } from "../../../../data/model/scorer.js";
import type { Selection } from "../../links.js";
import type { Report } from "../report.js";
import type { Choices } from "./choices.js";
import { loadGrouping, together } from "./groupings.js";
import { type ConfigurationSet, groupMeans, type Mean, poolOf, taskMeans } from "./means.js";
import { filterTrials, loadTrials, type Trials } from "./trials.js";
import { loadWeights } from "./weights.js";

export interface Exploration {
  scorer: ResolvedScorer;
  trials: Trials;
  /** The positions in `trials` of those that the selection keeps. */
  kept: Uint32Array;
  means: Mean[];
  /** The means follow the study's weights. */
  weighted: boolean;
}

async function tasksMatching(report: Report, text: string): Promise<string[]> {
  const tasks = await report.once("prompts", () => report.rows("tasks", ["task", "prompt"]));
  const matches = (value: string | null): boolean => value?.toLowerCase().includes(text) ?? false;
  return tasks.filter(({ task, prompt }) => matches(task) || matches(prompt)).map(({ task }) => task);
}

/** The tasks that a selection keeps, unless it keeps them all. */
async function tasksIn(report: Report, { slice = "all", search = "" }: Selection): Promise<Set<string> | undefined> {
  const text = search.trim().toLowerCase();
  const matching = text ? new Set(await tasksMatching(report, text)) : undefined;
  if (slice === "all") return matching;
  const rows = await report.rows("slice_tasks", ["task"], { column: "slice", values: [slice] });
  return new Set(rows.map(({ task }) => task).filter((task) => matching?.has(task) ?? true));
}

/** Rows without a mean come last in either order. */
function sorted(means: Mean[], order: string | undefined): Mean[] {
  if (order !== "lowest" && order !== "highest") return means;
  const sign = order === "lowest" ? 1 : -1;
  const rank = ({ mean }: Mean): number => (mean === undefined ? Number.MAX_VALUE : sign * mean);
  return means.sort((a, b) => rank(a) - rank(b));
}

function scorerIn(scorers: ResolvedScorer[], selection: Selection): ResolvedScorer | undefined {
  return scorers.find(({ name }) => name === (selection.scorer ?? name));
}

/** Fetches the grades and weights that `explore` will ask for, which need not wait for the choices. */
export async function readAhead(report: Report, selection: Selection): Promise<void> {
  const trials = report.plan().then(({ scorers }) => {
    const scorer = scorerIn(scorers, selection);
    return scorer && loadTrials(report, scorer);
  });
  // The report keeps a failure, for `explore` to meet.
  await Promise.allSettled([trials, loadWeights(report)]);
}

export async function explore(report: Report, choices: Choices, selection: Selection): Promise<Exploration> {
  const { outcome, status, configurations: names = [], by = "configuration" } = selection;
  const { scorers, pools } = choices;
  const scorer = scorerIn(scorers, selection) as ResolvedScorer;
  const [trials, tasks] = await Promise.all([loadTrials(report, scorer), tasksIn(report, selection)]);
  const grouping = await loadGrouping(report, trials, by);
  // A task's own mean does not depend on its weight, even if that is 0.
  const weights = by === "task" ? undefined : await loadWeights(report);
  const weighted = weights !== undefined;
  const setOf = (name: string): ConfigurationSet | Promise<ConfigurationSet> => {
    const members = pools.get(name);
    if (!members) return { name, members: new Set([name]) };
    return report.once(JSON.stringify(["pool", scorer.name, name]), async () => poolOf(trials, name, members));
  };

  const chosen = await Promise.all(names.map(setOf));
  const configurations = names.length > 0 ? new Set(chosen.flatMap(({ members = [] }) => [...members])) : undefined;
  const kept = filterTrials(trials, { tasks, configurations, outcome, status });
  if (kept.length === 0) return { scorer, trials, kept, means: [], weighted };

  const cells = taskMeans(kept, trials, grouping.column);
  const everything: ConfigurationSet = { name: "" };
  let means: Mean[];
  if (by === "configuration") {
    const shown = [...pools.keys()].filter((name) => names.length === 0 || names.includes(name));
    const sets = await Promise.all(shown.map(setOf));
    means = [
      ...sets.flatMap((pool) => groupMeans(cells, trials, together(trials, pool.name), pool, weights)),
      ...groupMeans(cells, trials, grouping, everything, weights),
    ];
  } else {
    const sets = chosen.length > 0 ? chosen : [everything];
    // The sets of one group stand side by side, where they can be compared.
    const positions = new Map(grouping.names.map((name, position) => [name, position]));
    means = sets
      .flatMap((set) => groupMeans(cells, trials, grouping, set, weights))
      .sort((a, b) => (positions.get(a.group) as number) - (positions.get(b.group) as number));
  }
  return { scorer, trials, kept, means: sorted(means, selection.order), weighted };
}

import { uncorrected } from "../../../data/model/corrected.js";
import { InputError, quoted } from "../../../data/model/error.js";
import { suggest } from "../../../data/model/nearest.js";
import { flagOf, type PowerSettings } from "../../../data/model/power-settings.js";
import type { ResolvedScorer } from "../../../data/model/scorer.js";
import type { Log } from "../../../data/model/study.js";
import { Analysis, type Inputs } from "../../analysis/analysis.js";
import { gapOf } from "../../analysis/estimators/gap.js";
import {
  detectableNow,
  type Option,
  optionsFor,
  roundDifferences,
  withTrialCost,
} from "../../analysis/power/answer.js";
import { type Pilot, presentDesign, type VarianceParts, varianceParts } from "../../analysis/power/design.js";
import { type Assumptions, pilotFor, type Subject } from "../../analysis/power/observe.js";
import type { Prices } from "../../analysis/power/options.js";
import { assumedSettings, type Question, questionOf, settingsOfAssumption } from "../../analysis/power/settings.js";
import { mostPairsPlanned } from "../../analysis/results/power.js";
import { examinedPairs } from "../../analysis/results/robustness.js";
import { compare } from "../../analysis/sides.js";
import type { Slice } from "../../analysis/slices.js";
import { settingsInFlags, withFlags } from "./flags.js";

export interface Choice {
  configuration?: string[] | undefined;
  scorer?: string | undefined;
  slice?: string | undefined;
}

/** One comparison. `a` or `b` is null for a configuration that is only assumed. */
export interface Planned {
  a: string | null;
  b: string | null;
  tasks: number;
  clusters: number;
  /** The fewest and the most of any task, and of any configuration. */
  repeats: number;
  repeats_max: number;
  labels: number | null;
  labels_max: number | null;
  /** At a power of 0.8, the comparison's `mde`. */
  detectable: number | null;
  /** The parts of the square of `se_guarded`. `repeat` is null where it cannot be told from `task`. */
  variance: (Omit<VarianceParts, "repeat"> & { repeat: number | null }) | null;
  assumed: PowerSettings;
  costs: Prices;
  options: Option[];
}

export interface PowerAnswer {
  scorer: Pick<ResolvedScorer, "name" | "kind" | "range">;
  slice: string;
  power: number;
  /** The `mde` of the study's pairs, where there are more than are planned for. */
  all_pairs: { pairs: number; least: number; median: number; most: number } | null;
  comparisons: Planned[];
  not_planned: { a: string | null; b: string | null; reason: string }[];
}

function lookUp<T>(kind: string, name: string, known: Map<string, T>): T {
  const found = known.get(name);
  if (found !== undefined) return found;
  throw new InputError(null, `there is no ${kind} ${quoted(name)}.`, suggest(name, [...known.keys()]));
}

/** The names on the sides of each comparison: those that were asked for, or else the report's pairs, or else what there is. */
async function comparedNames(analysis: Analysis, scorer: ResolvedScorer, asked: string[] = []): Promise<string[][]> {
  const { configurations, pools, pairs } = analysis.layout;
  const sides = await analysis.sides(scorer);
  if (sides.size === 0 && analysis.sampled.has(uncorrected(scorer).name))
    throw new InputError(
      null,
      `${quoted(scorer.name)} scored only a sample, so it has no means.`,
      "Name another scorer.",
    );
  const membersOf = new Map([...configurations.map(({ name }): [string, string[]] => [name, [name]]), ...pools]);
  const members = asked.flatMap((name) => lookUp("configuration or pool", name, membersOf));
  if (new Set(members).size < members.length)
    throw new InputError(null, `${asked.map(quoted).join(" and ")} share trials.`, "Compare two that do not overlap.");
  const isScored = (name: string): boolean => sides.get(name)?.means.some((mean) => !Number.isNaN(mean)) ?? false;
  if (asked.length > 0) return [asked.filter(isScored)];
  const areScored = (pair: string[]): boolean => pair.every(isScored);
  const examined = (await examinedPairs(analysis)).filter(areScored);
  const chosen = examined.length > 0 ? examined : pairs.filter(areScored);
  if (chosen.length > 0) return chosen.slice(0, mostPairsPlanned);
  return [
    configurations
      .map(({ name }) => name)
      .filter(isScored)
      .slice(0, 2),
  ];
}

async function allPairs(analysis: Analysis, scorer: ResolvedScorer, slice: Slice) {
  const sides = await analysis.sides(scorer);
  const gaps = analysis.layout.pairs.flatMap((pair) => {
    const [a, b] = pair.map((name) => sides.get(name));
    if (!a || !b) return [];
    return gapOf(compare(analysis, scorer, slice.tasks, a, b).sample, scorer).mde ?? [];
  });
  const sorted = gaps.sort((a, b) => a - b);
  const at = (place: number): number => sorted[Math.floor(place)] as number;
  const { length } = sorted;
  const median = (at((length - 1) / 2) + at(length / 2)) / 2;
  return length < 2 ? null : { pairs: length, least: at(0), median, most: at(length - 1) };
}

function describe(pilot: Pilot, { differences, power }: Question, scorer: ResolvedScorer, costs: Prices) {
  const now = presentDesign(pilot);
  const detectable = detectableNow(pilot, power);
  const parts = varianceParts(pilot, now);
  return {
    ...{ tasks: pilot.tasks, clusters: pilot.clusters, repeats: now.repeats },
    labels: pilot.labelled.length > 0 ? now.labels : null,
    repeats_max: Math.max(...pilot.repeatGroups.map(({ repeats }) => repeats)),
    labels_max: pilot.labelled.length > 0 ? Math.max(...pilot.labelled.map(({ checked }) => checked)) : null,
    detectable,
    variance: detectable === null ? null : { ...parts, repeat: pilot.isNoiseKnown ? parts.repeat : null },
    costs,
    options: (differences ?? roundDifferences(pilot, power, scorer)).flatMap((difference) =>
      optionsFor(pilot, { difference, power }, costs),
    ),
  };
}

function remedyFor(needs: keyof Assumptions | undefined, scorer: ResolvedScorer): string {
  if (needs === "judgeError")
    return `To plan the labels, assume the judge's error, as in --judge-error 10%. For the judge alone, add --scorer ${quoted(uncorrected(scorer).name)}.`;
  if (needs === "task")
    return "Assume how much the true difference varies between tasks and between repeats, as in --task-sd 30% --repeat-sd 25%.";
  return "Run tasks from more clusters first.";
}

async function answerOf(analysis: Analysis, choice: Choice, flags: PowerSettings, log: Log): Promise<PowerAnswer> {
  const { layout, errors, plan } = analysis;
  const scorers = new Map(analysis.scorers.map((scorer) => [scorer.name, scorer]));
  const scorer = lookUp("scorer", choice.scorer ?? analysis.headline.name, scorers);
  const slice = lookUp("slice", choice.slice ?? layout.headline.name, layout.slices);
  // The study's sizes are on its headline's scale.
  const { task_cost, trial_cost, label_cost, power } = plan.power ?? {};
  const isSameScale =
    scorer.kind === analysis.headline.kind && String(scorer.range) === String(analysis.headline.range);
  const settings = withFlags(isSameScale ? (plan.power ?? {}) : { task_cost, trial_cost, label_cost, power }, flags);
  const question = questionOf(settings, scorer, (key, problem, remedy) =>
    key in flags
      ? new InputError(null, `${flagOf(key)}: ${problem}`, remedy)
      : errors.at(["power", key], problem, remedy),
  );
  const comparisons: Planned[] = [];
  const refusals = [];
  for (const names of await comparedNames(analysis, scorer, choice.configuration)) {
    const subject: Subject = { scorer, tasks: slice.tasks, names };
    const [a = null, b = null] = names;
    const piloted = await pilotFor(analysis, subject, question.assumptions);
    if ("reason" in piloted) {
      refusals.push({ a, b, ...piloted });
      continue;
    }
    const costs = await withTrialCost(analysis, subject, question.prices);
    const assumed = assumedSettings(settings, piloted.assumed);
    comparisons.push({ a, b, assumed, ...describe(piloted.pilot, question, scorer, costs) });
  }
  const [refusal] = refusals;
  if (refusal && comparisons.length === 0)
    throw new InputError(
      null,
      `the power cannot be estimated, since ${refusal.reason}.`,
      remedyFor(refusal.needs, scorer),
    );
  for (const key of Object.values(settingsOfAssumption).flat()) {
    if (key in flags && !comparisons.some(({ assumed }) => key in assumed))
      log.warn(`${flagOf(key)} is not used, since the study has its own data on that.`);
  }
  const { name, kind, range } = scorer;
  const hasMorePairs = !choice.configuration && layout.pairs.length > comparisons.length + refusals.length;
  return {
    ...{ scorer: { name, kind, range }, slice: slice.name, power: question.power },
    all_pairs: hasMorePairs ? await allPairs(analysis, scorer, slice) : null,
    comparisons,
    not_planned: refusals.map(({ a, b, reason }) => ({ a, b, reason })),
  };
}

/** What the study can detect, and what more would detect a given difference. `options` are the command's. */
export async function powerOf(inputs: Inputs, options: Choice, log: Log): Promise<PowerAnswer> {
  const flags = settingsInFlags(options);
  const analysis = await Analysis.open(inputs);
  return answerOf(analysis, options, flags, log).finally(() => analysis.close());
}

import { plural } from "../../../data/model/plural.js";
import type { ResolvedScorer } from "../../../data/model/scorer.js";
import { type Gap, gapOf } from "../../analysis/estimators/gap.js";
import { allowingForRareDrops, type Verdict, verdictsOf } from "../../analysis/estimators/non-inferiority.js";
import type { Sample } from "../../analysis/estimators/sample.js";
import { type Policy, sumOver } from "../../analysis/grid.js";
import { orNull } from "../../analysis/results/columns.js";
import { type Side, sideOf } from "../../analysis/sides.js";
import type { PairedSamples, PairedTasks } from "./paired-tasks.js";
import type { Both } from "./same-scoring.js";

/** One configuration against its own earlier result. The means are over the paired tasks. */
export interface GatedConfiguration extends Pick<Gap, "difference" | "low" | "high" | "tasks" | "clusters" | "thin"> {
  configuration: string;
  verdict: Verdict;
  /** Why there is too little data, unless it is only that the interval holds the margin. */
  reason: string | null;
  old: number | null;
  new: number | null;
  /** The tasks that are the same in both reports, and have a score in the old one alone. */
  dropped: number;
  /** The new report's trials of those and the paired tasks that have no score. */
  missing: number;
}

export interface Comparison {
  tasks: PairedTasks;
  scorers: Both<ResolvedScorer>;
  margin: number;
}

const changeOf = (sample: Sample, scorer: ResolvedScorer): Gap =>
  allowingForRareDrops(gapOf(sample, scorer), sample, scorer);

function absent(configuration: string): GatedConfiguration {
  const numbers = { old: null, new: null, difference: null, low: null, high: null };
  const counts = { tasks: 0, clusters: 0, thin: true, dropped: 0, missing: 0 };
  return {
    configuration,
    verdict: "too little data",
    reason: "the new report has no scores for it",
    ...numbers,
    ...counts,
  };
}

/**
 * The trials that a run loses need not be like the others. So a verdict has to hold whatever the new report's trials
 * without a score would have got. Gives the verdicts if they all got the worst score, and if they all got the best.
 */
function verdictsAtExtremes({ tasks, scorers, margin }: Comparison, pairs: Both<Side>[], gaps: Gap[]): Verdict[][] {
  const gapsUnder = (policy: Policy): Gap[] =>
    pairs.map((sides, index) => {
      if (countMissing(tasks, sides) === 0) return gaps[index] as Gap;
      const filled = { ...sides, new: sideOf(sides.new.members, scorers.new, policy) };
      return changeOf(tasks.samples(scorers, filled).change, scorers.new);
    });
  const tolerance = { margin, better: scorers.new.better };
  return (["missing as worst", "missing as best"] as const).map((policy) => verdictsOf(gapsUnder(policy), tolerance));
}

function countMissing(tasks: PairedTasks, sides: Both<Side>): number {
  const scored = tasks.scoredIn(sides.old);
  return sumOver(sides.new.members, "trials", scored) - sumOver(sides.new.members, "counted", scored);
}

function countPending(tasks: PairedTasks, sides: Both<Side>): number {
  const inOld = sumOver(sides.old.members, "pending", tasks.toOld(tasks.same));
  return inOld + sumOver(sides.new.members, "pending", tasks.same);
}

/** Tests each of the old report's configurations. `sides` has no `new` for one that the new report lacks. */
export function gateConfigurations(
  comparison: Comparison,
  sides: Map<string, { old: Side; new: Side | undefined }>,
): GatedConfiguration[] {
  const { tasks, scorers, margin } = comparison;
  const tolerance = { margin, better: scorers.new.better };
  const pairs = [...sides].flatMap(([name, { old, new: now }]) => (now ? [{ name, old, new: now }] : []));
  const samples = pairs.map((pair) => tasks.samples(scorers, pair));
  const gaps = samples.map(({ change }) => changeOf(change, scorers.new));
  const verdicts = verdictsOf(gaps, tolerance);
  const extremes = verdictsAtExtremes(comparison, pairs, gaps);

  const tested = pairs.map((pair, index): GatedConfiguration => {
    const gap = gaps[index] as Gap;
    const verdict = verdicts[index] as Verdict;
    const [pending, missing] = [countPending(tasks, pair), countMissing(tasks, pair)];
    const { old, new: now, change } = samples[index] as PairedSamples;
    const alone = (each: Gap): Verdict | undefined => verdictsOf([each], tolerance)[0];
    let reason = gap.reason;
    if (pending > 0) reason = `grading is not finished (${plural(pending, "trial")})`;
    else if (verdict !== "too little data" && extremes.some((each) => each[index] !== verdict))
      reason = `the verdict depends on ${plural(missing, "new trial")} without a score`;
    else if (verdict !== alone(gap))
      reason = `beyond the margin, but not after Holm's adjustment for ${pairs.length} configurations`;
    else if (verdict !== alone(gapOf(change, scorers.new)))
      reason = `too few ${gap.clusters < gap.tasks ? "clusters" : "tasks"} to rule out that a few others broke`;
    const { difference, low, high, clusters, thin } = gap;
    return {
      configuration: pair.name,
      verdict: reason === null ? verdict : "too little data",
      reason,
      old: orNull(old.mean),
      new: orNull(now.mean),
      ...{ difference, low, high, tasks: gap.tasks, clusters, thin },
      dropped: [...tasks.scoredIn(pair.old)].filter((task) => Number.isNaN(pair.new.means[task])).length,
      missing,
    };
  });
  const byName = new Map(tested.map((each) => [each.configuration, each]));
  return [...sides.keys()].map((name) => byName.get(name) ?? absent(name));
}

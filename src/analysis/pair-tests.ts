// The gaps and tests of a family of pairs. A leaderboard can have a million pairs, so each is compared only once.
import type { ResolvedScorer } from "../../data/model/scorer.js";
import type { Analysis } from "./analysis.js";
import { allPairs, type Pair } from "./configurations.js";
import { type Gap, gapOf } from "./estimators/gap.js";
import { type PairedTest, pairedTest } from "./estimators/paired-test.js";
import type { Values } from "./estimators/sample.js";
import { holm } from "./estimators/sign-flip.js";
import { effectiveRepeats, sumOver, tasksWithValue } from "./grid.js";
import { PackedRows } from "./packed-rows.js";
import { compare, type Side } from "./sides.js";
import type { Slice } from "./slices.js";

/** One configuration or pool on one slice. */
interface SliceSide extends Side {
  scoredTasks: Int32Array;
  pending: boolean;
  repeats: Values;
  /** Set where all the scored tasks have the same number of repeats. */
  commonRepeats: number | undefined;
}

interface Test {
  p: PairedTest["p"] | undefined;
  p_method: PairedTest["p_method"] | undefined;
  differing: PairedTest["differing"];
  /** Which of the two has the higher mean on the tasks that they share. */
  firstIsHigher: boolean;
}

/** By the index of the pair. One with a side that the scorer never saw has no gap, and not every gap has a test. */
export interface PairResults {
  gaps: PackedRows<Gap>;
  tests: PackedRows<Test>;
  /** Holm's adjustment over all the pairs. NaN for one that has no test. */
  p_holm: Float64Array;
}

export const isDecided = ({ p_holm }: PairResults, index: number): boolean => (p_holm[index] as number) <= 0.05;

export async function sidesOn(
  analysis: Analysis,
  scorer: ResolvedScorer,
  { tasks }: Slice,
): Promise<Map<string, SliceSide>> {
  const sides = new Map<string, SliceSide>();
  for (const [name, side] of await analysis.sides(scorer)) {
    const repeats = await analysis.cached(`repeats of ${name}`, scorer, async () => effectiveRepeats(side.members));
    const scoredTasks = tasksWithValue(side.means, tasks);
    const first = repeats[scoredTasks[0] ?? 0];
    const commonRepeats = scoredTasks.every((task) => repeats[task] === first) ? first : undefined;
    const pending = sumOver(side.members, "pending", tasks) > 0;
    sides.set(name, { ...side, scoredTasks, pending, repeats, commonRepeats });
  }
  return sides;
}

/** Whether the two have different numbers of counted trials on a task that they share. */
function haveUnequalRepeats(a: SliceSide, b: SliceSide): boolean {
  if (a.commonRepeats !== undefined && a.commonRepeats === b.commonRepeats) return false;
  return a.scoredTasks.some((task) => Math.abs((a.repeats[task] as number) - (b.repeats[task] as number)) > 1e-6);
}

async function testPairs(
  analysis: Analysis,
  scorer: ResolvedScorer,
  pairs: Pair[],
  slice: Slice,
): Promise<PairResults> {
  const sides = await sidesOn(analysis, scorer, slice);
  const familySize = pairs.filter((pair) => pair.every((name) => sides.get(name)?.scoredTasks.length)).length;
  const gaps: PairResults["gaps"] = new PackedRows(pairs.length);
  const tests: PairResults["tests"] = new PackedRows(pairs.length);
  const ps = pairs.map(([a, b], index): number | null => {
    const [first, second] = [sides.get(a), sides.get(b)];
    if (!first || !second) return null;
    const { sample } = compare(analysis, scorer, slice.tasks, first, second);
    gaps.set(index, gapOf(sample, scorer));
    const test = pairedTest(sample, scorer, { familySize, unequalRepeats: haveUnequalRepeats(first, second) });
    tests.set(index, {
      p: test?.p,
      p_method: test?.p_method,
      differing: test?.differing,
      firstIsHigher: sample.mean > 0,
    });
    return test?.p ?? null;
  });
  return { gaps, tests, p_holm: Float64Array.from(holm(ps), (p) => p ?? Number.NaN) };
}

/** All pairs of configurations, and their tests on the headline slice. */
export function testsOfAllPairs(
  analysis: Analysis,
  scorer: ResolvedScorer,
): Promise<{ pairs: Pair[]; results: PairResults }> {
  const { layout, plan } = analysis;
  return analysis.cached("tests of all pairs", scorer, async () => {
    const pairs =
      plan.comparisons === undefined ? layout.pairs : allPairs(layout.configurations.map(({ name }) => name));
    return { pairs, results: await testPairs(analysis, scorer, pairs, layout.headline) };
  });
}

/** The tests of the pairs that the study compares, in their order. */
export async function testsOfComparedPairs(
  analysis: Analysis,
  scorer: ResolvedScorer,
  slice: Slice,
): Promise<PairResults> {
  const { layout, plan } = analysis;
  if (plan.comparisons === undefined && slice === layout.headline)
    return (await testsOfAllPairs(analysis, scorer)).results;
  return testPairs(analysis, scorer, layout.pairs, slice);
}

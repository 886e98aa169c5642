import { type CorrectedScorer, isCorrected } from "../../../data/model/corrected.js";
import { alike, defineTable, usual } from "../../../data/model/table-definition.js";
import { zeroOf } from "../../../data/model/zero.js";
import type { Analysis } from "../analysis.js";
import { checksOf } from "../checks.js";
import { totalOver } from "../estimators/corrected.js";
import { normalTwoSidedP } from "../estimators/distributions.js";
import { gapOf } from "../estimators/gap.js";
import { withoutRoundingError } from "../estimators/sample.js";
import { type Cells, type Checks, sumOver, tasksWithValue } from "../grid.js";
import { compare, type Side } from "../sides.js";
import { squaredScores } from "../squares.js";
import { orNull, resultTable } from "./columns.js";

/** The judge's task means less the corrected ones, with the corrected mean's guard. */
function errorOf(analysis: Analysis, scorer: CorrectedScorer, side: Side, tasks: Int32Array) {
  const { sample, values } = compare(analysis, scorer, tasks, side);
  const { labels } = sample;
  const errors = labels?.enough ? { ...analysis.sample(side.means, tasks, values), labels } : sample;
  const { difference, low, high, reason } = gapOf(errors, scorer);
  return { error: difference, error_low: low, error_high: high, reason };
}

/**
 * The judge's mean over the trials that it scored and over the checked ones, and the chance that a random sample's
 * would be as far off. The failure policy's zeros are not among those trials.
 */
function sampleBalance(scorer: CorrectedScorer, cells: Cells, squares: ArrayLike<number>, tasks: Int32Array) {
  const { judged, checked, judgeTotal } = checksOf(cells);
  const [all, sampled] = [totalOver(judged, tasks), totalOver(checked, tasks)];
  const [zeroed, zero] = [sumOver([cells], "zeroed", tasks), zeroOf(scorer)];
  const mean = (sumOver([cells], "total", tasks) - zeroed * zero) / all;
  const variance = (totalOver(squares, tasks) - zeroed * zero ** 2 - all * mean ** 2) / (all - 1);
  const sampleMean = totalOver(judgeTotal, tasks) / sampled;
  const gap = withoutRoundingError(sampleMean - mean, Math.abs(mean));
  const z = gap === 0 ? 0 : gap / Math.sqrt(variance * (1 / sampled - 1 / all));
  return {
    judge_on_all: orNull(mean),
    judge_on_checked: orNull(sampleMean),
    p_random: Number.isFinite(z) ? normalTwoSidedP(z) : null,
  };
}

export const corrections = resultTable(
  "corrections",
  defineTable(
    "One row for each [corrected scorer](statistics.md#a-judge-corrected-by-a-sample), configuration and slice. The scorer's means and gaps are in `estimates` and `comparisons`. It has no rows in `grades`, `scores`, `task_scores`, `runs` or `pass_rates`.",
    {
      scorer: ["VARCHAR", "`NAME (corrected)`"],
      ...usual("configuration", "slice"),
      ...alike(["judge", "reference"], "VARCHAR", "NAME, and the scorer that `corrects` it"),
      design: [
        "VARCHAR",
        "`drawn` where `trialbook review` drew the sample, and `declared` where it is only taken to be random",
      ],
      ...alike(
        ["judged", "checked"],
        "INTEGER",
        "The trials that the judge scored, and those of them that the reference scored too",
      ),
      ...alike(
        ["judge_higher", "judge_lower"],
        "INTEGER",
        "The checked trials that the judge scored above and below the reference: for pass or fail, its false passes and false fails",
      ),
      error: ["DOUBLE", "The judge's mean less the corrected one"],
      ...alike(["error_low", "error_high"], "DOUBLE", "Its 95% interval"),
      ...alike(
        ["judge_on_all", "judge_on_checked"],
        "DOUBLE",
        "The judge's mean over the judged trials, and over the checked ones",
      ),
      p_random: ["DOUBLE", "Roughly, the chance that a random sample's mean would be as far off"],
      ...usual("reason"),
    },
  ),
  async function* (analysis) {
    const { layout } = analysis;
    for (const scorer of analysis.scorers.filter(isCorrected)) {
      const { judge, reference } = scorer.correction;
      const design = reference.method === "review" ? "drawn" : "declared";
      const squares = await squaredScores(analysis, judge);
      for (const [configuration, side] of await analysis.sides(scorer)) {
        const [cells] = side.members;
        if (!cells || layout.pools.has(configuration)) continue;
        for (const slice of layout.slices.values()) {
          const tasks = tasksWithValue(side.means, slice.tasks);
          const total = (name: keyof Checks): number => totalOver(checksOf(cells)[name], tasks);
          yield {
            ...{ scorer: scorer.name, configuration, slice: slice.name },
            ...{ judge: judge.name, reference: reference.name, design },
            ...{ judged: total("judged"), checked: total("checked") },
            ...{ judge_higher: total("judgeHigher"), judge_lower: total("judgeLower") },
            ...errorOf(analysis, scorer, side, tasks),
            ...sampleBalance(scorer, cells, squares.get(configuration) ?? [], tasks),
          };
        }
      }
    }
  },
);

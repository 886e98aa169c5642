import type { ResolvedScorer } from "../../../data/model/scorer.js";
import { alike, defineTable, usual } from "../../../data/model/table-definition.js";
import type { Analysis } from "../analysis.js";
import { isDecided, sidesOn, testsOfComparedPairs } from "../pair-tests.js";
import { orNull, resultTable } from "./columns.js";

export const rankedScorers = ({ scorers }: Analysis): ResolvedScorer[] =>
  scorers.filter(({ diagnostic }) => !diagnostic);

export const comparisons = resultTable(
  "comparisons",
  defineTable("One row for each scorer, pair and slice. Diagnostics have no rows.", {
    ...usual("scorer"),
    ...alike(
      ["a", "b"],
      "VARCHAR",
      "The pair. `a` comes before `b` in code-unit order, unless the study lists its pairs",
    ),
    ...usual("slice"),
    difference: ["DOUBLE", "a − b, paired by task"],
    ...usual("low", "high"),
    ...alike(["se_cr2", "df"], "DOUBLE", "The standard error by cluster, and its degrees of freedom"),
    p: ["DOUBLE", "The p-value of the paired test"],
    p_holm: ["DOUBLE", "The same, adjusted within the scorer and slice"],
    mde: ["DOUBLE", "The gap that the design would detect 80% of the time"],
    ...alike(["tasks", "clusters"], "INTEGER", "Those that the two share"),
    ...usual("reason"),
    p_method: ["VARCHAR", "The method that gave `p`: `exact`, `sampled`, `normal` or `t`"],
    decided: ["BOOLEAN", "`p_holm` is 0.05 or less"],
    confirmatory: ["BOOLEAN", "The row is for the headline scorer on the headline slice"],
    ...usual("provisional", "thin"),
    dropped: ["INTEGER", "The tasks that only one of the two has"],
    differing: ["INTEGER", "The clusters where the two differ"],
    ...alike(["se_task", "se_cr1"], "DOUBLE", "Two other [standard errors](statistics.md#means)"),
    se_guarded: ["DOUBLE", "The standard error that the interval uses"],
  }),
  async function* (analysis) {
    const { layout } = analysis;
    for (const scorer of rankedScorers(analysis)) {
      for (const slice of layout.slices.values()) {
        const confirmatory = slice === layout.headline && scorer === analysis.headline;
        const sides = await sidesOn(analysis, scorer, slice);
        const results = await testsOfComparedPairs(analysis, scorer, slice);
        const { gaps, tests, p_holm } = results;
        for (const [index, [a, b]] of layout.pairs.entries()) {
          const [first, second] = [sides.get(a), sides.get(b)];
          // A pair with a side that the scorer never saw has no row.
          if (!first || !second) continue;
          yield {
            scorer: scorer.name,
            a,
            b,
            slice: slice.name,
            difference: gaps.at(index, "difference"),
            low: gaps.at(index, "low"),
            high: gaps.at(index, "high"),
            se_cr2: gaps.at(index, "se_cr2"),
            df: gaps.at(index, "df"),
            p: tests.at(index, "p"),
            p_holm: orNull(p_holm[index] as number),
            mde: gaps.at(index, "mde"),
            tasks: gaps.at(index, "tasks"),
            clusters: gaps.at(index, "clusters"),
            reason: gaps.at(index, "reason"),
            p_method: tests.at(index, "p_method"),
            decided: isDecided(results, index),
            confirmatory,
            provisional: first.pending || second.pending,
            thin: gaps.at(index, "thin"),
            dropped: first.scoredTasks.length + second.scoredTasks.length - 2 * gaps.at(index, "tasks"),
            differing: tests.at(index, "differing"),
            se_task: gaps.at(index, "se_task"),
            se_cr1: gaps.at(index, "se_cr1"),
            se_guarded: gaps.at(index, "se_guarded"),
          };
        }
      }
    }
  },
);

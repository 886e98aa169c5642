import { alike, defineTable, usual } from "../../../data/model/table-definition.js";
import { literal } from "../../../loaders/database.js";
import { allPairs } from "../configurations.js";
import { gapOf } from "../estimators/gap.js";
import { combinationOf, gridFactors } from "../factor-grid.js";
import { compare, sideOf } from "../sides.js";
import { resultTable } from "./columns.js";
import { ranks } from "./ranks.js";

/** Of a factor with more levels, each is compared only with the first. */
export const mostLevelsPaired = 4;

function pairsOfLevels(levels: string[]): [baseline: string, level: string][] {
  const [first = "", ...others] = levels;
  return levels.length > mostLevelsPaired ? others.map((level) => [first, level]) : allPairs(levels);
}

/**
 * The effect of changing one factor of a grid, on the headline. Each side is a pool of the ranked configurations whose
 * other factors occur with both levels, so that the two sides differ in nothing else.
 */
export const factorEffects = resultTable(
  "factor_effects",
  defineTable(
    "The effect of each factor on the headline, where the configurations form a [grid](statistics.md#factors).",
    {
      ...usual("scorer", "slice"),
      ...alike(
        ["factor", "level", "baseline"],
        "VARCHAR",
        "The row is for changing `factor` from `baseline` to `level`",
      ),
      difference: ["DOUBLE", "The effect of that change"],
      ...usual("low", "high"),
      pairs: ["INTEGER", "The pairs of configurations that differ in that alone"],
      ...usual("tasks", "clusters", "thin", "reason"),
    },
  ),
  async function* (analysis) {
    const { headline: scorer, layout, database } = analysis;
    const factors = gridFactors(layout.configurations);
    if (factors.length === 0) return;
    await analysis.compute(ranks);
    const placed = await database.rows(
      `select configuration from ranks where scorer = ${literal(scorer.name)} and place not null`,
      { configuration: "VARCHAR NOT NULL" },
    );
    const ranked = new Set(placed.map(({ configuration }) => configuration));
    const grid = await analysis.grid(scorer);
    for (const factor of factors) {
      const others = factors.filter((other) => other !== factor);
      const at = (level: string): Map<string, string> =>
        new Map(
          layout.configurations
            .filter(({ name, factors }) => ranked.has(name) && factors.get(factor.name) === level)
            .map((each) => [combinationOf(each, others), each.name]),
        );
      for (const [baseline, level] of pairsOfLevels(factor.levels)) {
        const [before, after] = [at(baseline), at(level)];
        const shared = [...before.keys()].filter((key) => after.has(key));
        if (shared.length === 0) continue;
        const pooled = (side: Map<string, string>) =>
          sideOf(
            shared.flatMap((key) => grid.get(side.get(key) ?? "") ?? []),
            scorer,
          );
        const gap = gapOf(
          compare(analysis, scorer, layout.headline.tasks, pooled(after), pooled(before)).sample,
          scorer,
        );
        const own = { factor: factor.name, level, baseline, pairs: shared.length };
        yield { scorer: scorer.name, slice: layout.headline.name, ...own, ...gap };
      }
    }
  },
);

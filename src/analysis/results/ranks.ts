import { alike, defineTable, usual } from "../../../data/model/table-definition.js";
import { withoutRoundingError } from "../estimators/sample.js";
import { isDecided, testsOfAllPairs } from "../pair-tests.js";
import { resultTable } from "./columns.js";
import { rankedScorers } from "./comparisons.js";

/** The percentage of the tasks that a configuration has to cover, to be ranked. */
export const leastCoverage = 90;

/** Where none covers that much of the slice, the one that covers most sets the standard. */
export function fewestTasksToRank(covered: number[], sliceTasks: number): number {
  const enoughOf = (tasks: number): number => (tasks * leastCoverage) / 100;
  const most = Math.max(...covered);
  return enoughOf(most >= enoughOf(sliceTasks) ? sliceTasks : most);
}

interface Contender {
  signedMean: number;
  magnitude: number;
  tasks: number;
  wins: number;
  losses: number;
}

function rankAmong(contenders: Contender[], { signedMean, magnitude }: Contender): number {
  return 1 + contenders.filter((other) => withoutRoundingError(other.signedMean - signedMean, magnitude) > 0).length;
}

/** Rank ranges on the headline slice. They rest on all pairs of configurations, whatever the study compares. */
export const ranks = resultTable(
  "ranks",
  defineTable("Ranks on the headline slice. Pools and diagnostics have no rows.", {
    ...usual("scorer", "configuration", "slice"),
    rank: ["INTEGER", "The rank by mean among all configurations"],
    ...alike(["best", "worst"], "INTEGER", "The ranks that the tests leave open"),
    place: [
      "INTEGER",
      "The rank that the [leaderboard](report.md#the-leaderboard) shows. Null for a configuration with too few tasks",
    ],
  }),
  async function* (analysis) {
    const { configurations, headline } = analysis.layout;
    for (const scorer of rankedScorers(analysis)) {
      const means = await analysis.means(scorer);
      const sign = scorer.better === "higher" ? 1 : -1;
      const ranked = new Map<string, Contender>();
      for (const { name } of configurations) {
        const values = means.get(name);
        const sample = values && analysis.sample(values, headline.tasks);
        if (sample?.count)
          ranked.set(name, {
            signedMean: sign * sample.mean,
            magnitude: sample.magnitude,
            tasks: sample.count,
            wins: 0,
            losses: 0,
          });
      }
      const { pairs, results } = await testsOfAllPairs(analysis, scorer);
      for (const [index, [a, b]] of pairs.entries()) {
        if (!isDecided(results, index)) continue;
        const firstWins = results.tests.at(index, "firstIsHigher") === (scorer.better === "higher");
        const [winner, loser] = [ranked.get(firstWins ? a : b), ranked.get(firstWins ? b : a)];
        if (!winner || !loser) continue;
        winner.wins++;
        loser.losses++;
      }
      const all = [...ranked.values()];
      const fewest = fewestTasksToRank(
        all.map(({ tasks }) => tasks),
        headline.tasks.length,
      );
      const placed = all.filter(({ tasks }) => tasks >= fewest);
      for (const [configuration, own] of ranked) {
        yield {
          scorer: scorer.name,
          configuration,
          slice: headline.name,
          rank: rankAmong(all, own),
          best: 1 + own.losses,
          worst: ranked.size - own.wins,
          place: own.tasks >= fewest ? rankAmong(placed, own) : null,
        };
      }
    }
  },
);

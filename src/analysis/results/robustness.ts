import { uncorrected } from "../../../data/model/corrected.js";
import { naturally } from "../../../data/model/natural-order.js";
import type { ResolvedScorer } from "../../../data/model/scorer.js";
import { alike, defineTable, usual } from "../../../data/model/table-definition.js";
import { literal } from "../../../loaders/database.js";
import type { Analysis } from "../analysis.js";
import type { Pair } from "../configurations.js";
import { gapOf } from "../estimators/gap.js";
import type { Sample } from "../estimators/sample.js";
import type { Policy } from "../grid.js";
import { heldOut } from "../held-out.js";
import { sampledConfigurations } from "../sampled-scorers.js";
import { compare, sideOf } from "../sides.js";
import { resultTable } from "./columns.js";
import { otherPolicies } from "./policies.js";
import { ranks } from "./ranks.js";

const maxUndeclaredPairs = 3;

type Paired = (tasks: Int32Array) => Sample;

/** The pairs whose robustness is checked: the declared ones, or all if there are at most three, or else the two that lead. */
export async function examinedPairs(analysis: Analysis): Promise<Pair[]> {
  const { plan, layout, headline, database } = analysis;
  if (headline.diagnostic) return [];
  const grid = await analysis.grid(headline);
  const pairs = layout.pairs.filter(([a, b]) => grid.has(a) && grid.has(b));
  if (plan.comparisons !== undefined || pairs.length <= maxUndeclaredPairs) return pairs;
  await analysis.compute(ranks);
  const ranked = await database.rows(
    `select configuration, place, rank from ranks where scorer = ${literal(headline.name)}`,
    { configuration: "VARCHAR NOT NULL", place: "INTEGER", rank: "INTEGER NOT NULL" },
  );
  const position = ({ place, rank }: (typeof ranked)[number]): number => place ?? ranked.length + rank;
  const leaders = ranked
    .sort((a, b) => position(a) - position(b) || naturally(a.configuration, b.configuration))
    .slice(0, 2)
    .map(({ configuration }) => configuration);
  return pairs.filter(([a, b]) => leaders.includes(a) && leaders.includes(b));
}

/** The pair's differences on some tasks, by one scorer. There are none if it never saw one of the two. */
async function pairedBy(analysis: Analysis, scorer: ResolvedScorer, pair: Pair, policy?: Policy): Promise<Paired> {
  const sides = await analysis.sides(scorer);
  const [a, b] = pair.map((name) => {
    const side = sides.get(name);
    return side && policy ? sideOf(side.members, scorer, policy) : side;
  });
  return (tasks) =>
    a && b ? compare(analysis, scorer, tasks, a, b).sample : analysis.sample(new Float64Array(), new Int32Array());
}

/** The other scorers that judge the same thing as this one, with the same range and direction. */
export function peersOf({ scorers }: Analysis, scorer: ResolvedScorer): ResolvedScorer[] {
  const alike = (other: ResolvedScorer): boolean =>
    String(other.range) === String(scorer.range) && other.better === scorer.better;
  return scorers.filter(
    (other) =>
      other !== scorer &&
      !other.diagnostic &&
      scorer.measures !== null &&
      other.measures === scorer.measures &&
      alike(other),
  );
}

export const robustness = resultTable(
  "robustness",
  defineTable(
    "Gaps under the headline scorer, with one thing changed: for the declared pairs; or all pairs, if there are at most three; or else the two that lead.",
    {
      ...alike(["a", "b"], "VARCHAR", "The pair"),
      varied: ["VARCHAR", "`nothing`, `judge`, `policy`, `split` or `slice`"],
      variant: ["VARCHAR", "What it was changed to"],
      difference: ["DOUBLE", "a − b after that change"],
      ...usual("low", "high", "tasks", "clusters", "thin", "reason"),
    },
  ),
  async function* (analysis) {
    const { headline: scorer, layout } = analysis;
    const { tasks } = layout.headline;
    const held = heldOut(layout.tasks.clusters, analysis.plan);
    const side = (out: boolean): Int32Array =>
      tasks.filter((task) => held[layout.tasks.clusterOf[task] as number] === out);
    for (const pair of await examinedPairs(analysis)) {
      const [a, b] = pair;
      const row = (varied: string, variant: string, paired: Paired, among = tasks, by = scorer) => ({
        a,
        b,
        varied,
        variant,
        ...gapOf(paired(among), by),
      });
      const paired = await pairedBy(analysis, scorer, pair);
      yield row("nothing", "as reported", paired);
      for (const peer of peersOf(analysis, scorer)) {
        const sampledIn = sampledConfigurations(analysis.sampled, uncorrected(peer).name);
        if (pair.flatMap((name) => layout.pools.get(name) ?? name).some((name) => sampledIn.includes(name))) continue;
        yield row("judge", peer.name, await pairedBy(analysis, peer, pair), tasks, peer);
      }
      const grid = await analysis.grid(scorer);
      const members = pair.flatMap((name) => grid.get(name) ?? []);
      for (const policy of otherPolicies(analysis, scorer, members)) {
        yield row("policy", policy, await pairedBy(analysis, scorer, pair, policy));
      }
      yield row("split", "development", paired, side(false));
      yield row("split", "held out", paired, side(true));
      for (const slice of layout.slices.values()) {
        if (slice !== layout.headline) yield row("slice", slice.name, paired, slice.tasks);
      }
    }
  },
);

import { byCodeUnit } from "../../../data/model/pin.js";
import type { ResolvedScorer } from "../../../data/model/scorer.js";
import { alike, defineTable, usual } from "../../../data/model/table-definition.js";
import type { RowOf } from "../../../loaders/database.js";
import type { TypedRow } from "../../../loaders/relation.js";
import type { Analysis } from "../analysis.js";
import { allPairs } from "../configurations.js";
import { gapOf } from "../estimators/gap.js";
import { equallyWeighted } from "../estimators/sample.js";
import { ratingsSql } from "../ratings.js";
import { numbers, orNull, requiredCounts, resultTable } from "./columns.js";

/** The scorers that share each `measures`, with people last, so that a bias is a judge's against manual scores. */
export function scorersByMeasures(scorers: ResolvedScorer[]): Map<string, ResolvedScorer[]> {
  const byPeople = ({ rater }: ResolvedScorer): number => Number(rater === "human");
  const sorted = scorers.toSorted((a, b) => byPeople(a) - byPeople(b) || byCodeUnit(a.name, b.name));
  const groups = [...new Set(scorers.flatMap(({ measures }) => measures ?? []))].map(
    (measures) => [measures, sorted.filter((scorer) => scorer.measures === measures)] as const,
  );
  return new Map(groups.filter(([, raters]) => raters.length > 1));
}

const definition = defineTable("One row for each two scorers that share a `measures`.", {
  ...alike(["a", "b"], "VARCHAR", "The scorers. Beside a model or code, a human is `b`"),
  items: ["INTEGER", "The trials that both really scored"],
  ...alike(["both_pass", "only_a", "only_b", "both_fail"], "INTEGER", "Their verdicts, if both have a threshold"),
  ...alike(["agreement", "kappa"], "DOUBLE", "The share of equal verdicts, and Cohen's kappa"),
  pearson: ["DOUBLE", "The correlation of their scores"],
  bias: ["DOUBLE", "The mean of a − b, with the scores of `b` put on the range of `a`"],
  ...alike(["bias_low", "bias_high"], "DOUBLE", "Its 95% interval"),
  ...alike(["bias_se", "bias_df"], "DOUBLE", "Its standard error and degrees of freedom"),
  spearman: ["DOUBLE", "The rank correlation of their scores"],
  mean_absolute_error: ["DOUBLE", "The mean size of a − b, on the range of `a`"],
  measures: ["VARCHAR", "What both measure"],
  ...usual("reason"),
});

const totalsColumns = {
  ...requiredCounts("items", "both_pass", "only_a", "only_b", "both_fail"),
  ...numbers("pearson", "spearman", "mean_absolute_error", "bias", "squares", "magnitude"),
};
type Totals = TypedRow<typeof totalsColumns>;

/** The share of equal verdicts, and Cohen's kappa. */
function verdicts({ items, both_pass, only_a, only_b, both_fail }: Totals): RowOf<typeof definition.columns> {
  const [a, b] = [(both_pass + only_a) / items, (both_pass + only_b) / items];
  const [observed, chance] = [(both_pass + both_fail) / items, a * b + (1 - a) * (1 - b)];
  const kappa = orNull((observed - chance) / (1 - chance));
  return { both_pass, only_a, only_b, both_fail, agreement: orNull(observed), kappa };
}

/** Over `parts`, where `n` items have the ratings `x` and `y` and the verdicts `a` and `b`. */
function totalsSql(): string {
  const items = (test: string): string => `coalesce(sum(n) filter (${test}), 0)`;
  const centred = (value: string): string => `${value} - sum(${value} * n) over () / sum(n) over ()`;
  // Ties share their average rank. Less the mean rank, that is half of those below less those above.
  const rank = (value: string): string =>
    `(sum(n) over (order by ${value}) - sum(n) over (order by ${value} desc)) / 2`;
  const correlation = (u: string, v: string): string => `
    case when sum(n) >= 3 and min(x) < max(x) and min(y) < max(y)
      then least(1, greatest(-1, sum(n * ${u} * ${v}) / sqrt(sum(n * ${u} * ${u}) * sum(n * ${v} * ${v})))) end`;
  return `
    select ${items("true")} as items, ${items("a and b")} as both_pass, ${items("a and not b")} as only_a,
      ${items("b and not a")} as only_b, ${items("not a and not b")} as both_fail,
      ${correlation("dx", "dy")} as pearson, ${correlation("rx", "ry")} as spearman,
      weighted_avg(abs(x - y), n) as mean_absolute_error, weighted_avg(x - y, n) as bias,
      sum(n * (dx - dy) ** 2) as squares, max(greatest(abs(x), abs(y))) as magnitude
    from (
      select *, ${centred("x")} as dx, ${centred("y")} as dy, ${rank("x")} as rx, ${rank("y")} as ry
      from (select x, y, a, b, sum(n)::double as n from parts group by all) order by x, y)`;
}

async function agreementOf(
  { database, batches }: Analysis,
  a: ResolvedScorer,
  b: ResolvedScorer,
): Promise<RowOf<typeof definition.columns>> {
  const { totals, clusters } = await batches.withParts(
    (batch) => `
      select cluster_index, x.rating as x, y.rating as y, x.passed as a, y.passed as b, count(*) as n
      from (${ratingsSql(a, a, batch)}) as x join (${ratingsSql(b, a, batch)}) as y using (trial)
      join (from trials where ${batch}) using (trial) join task_index using (task) group by all`,
    async () => ({
      totals: await database.onlyRow(totalsSql(), totalsColumns),
      clusters: await database.rows(
        "select cluster_index, sum(n) as size, sum(n * (x - y)) as sum from parts group by all order by cluster_index",
        { ...requiredCounts("cluster_index", "size"), sum: "DOUBLE NOT NULL" },
      ),
    }),
  );
  const { items, pearson, spearman, mean_absolute_error } = totals;
  const sample = equallyWeighted(
    {
      clusters: clusters.map(({ cluster_index }) => cluster_index),
      weights: clusters.map(({ size }) => size),
      sums: clusters.map(({ sum }) => sum),
      count: items,
      mean: totals.bias ?? Number.NaN,
      magnitude: totals.magnitude ?? 0,
    },
    totals.squares ?? 0,
  );
  const bias = gapOf(sample, { kind: a.kind === b.kind ? a.kind : "continuous", range: b.range && a.range });
  const counted = a.threshold !== null && b.threshold !== null ? verdicts(totals) : null;
  const reasons = [
    !counted && "verdicts need a threshold on both scorers",
    counted?.kappa === null && "no kappa where every verdict is the same",
    pearson === null &&
      (items < 3 ? "too few trials for a correlation" : "no correlation with a scorer that never varies"),
    bias.low === null && `no interval: ${clusters.length < 2 ? "only one cluster" : bias.reason}`,
  ];
  return {
    ...counted,
    ...{ a: a.name, b: b.name, measures: a.measures, items, pearson, spearman, mean_absolute_error },
    ...{ bias: bias.difference, bias_low: bias.low, bias_high: bias.high, bias_se: bias.se_guarded, bias_df: bias.df },
    reason: items === 0 ? "no trial was scored by both" : reasons.filter(Boolean).join("; ") || null,
  };
}

export const agreement = resultTable("agreement", definition, async function* (analysis) {
  for (const raters of scorersByMeasures(analysis.plan.scorers).values()) {
    for (const [a, b] of allPairs(raters)) yield await agreementOf(analysis, a, b);
  }
});

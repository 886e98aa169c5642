import { plural } from "../../data/model/plural.js";
import { literal } from "../../loaders/database.js";
import { unitOf } from "../analysis/slices.js";
import { headlineScope, onHeadline } from "../figures/shapes/columns.js";
import { listOf, onSlice, scoreFormat } from "../figures/wording.js";
import type { Composer } from "./composer.js";
import { bullets, type Markup, md, named } from "./markup.js";

interface Standing {
  configuration: string;
  low: number | null;
  reason: string | null;
  rank: number | null;
  best: number | null;
  worst: number | null;
}

interface Comparison {
  a: string;
  b: string;
  difference: number | null;
  low: number | null;
  high: number | null;
  p: number | null;
  decided: boolean;
  reason: string | null;
}

const mostSpelledOut = 6;

/** `0.862 (95% interval 0.790 to 0.912)`, each number a query of its own. */
function estimate(composer: Composer, { configuration, low, reason }: Standing): Markup {
  const { context } = composer;
  const scope = { ...headlineScope(context, context.headline), configurations: [configuration] };
  const where = `${onHeadline(context, context.headline)} and configuration = ${literal(configuration)}`;
  const value = (column: string): Markup =>
    composer.value(`select ${column} from estimates where ${where}`, scoreFormat(context.headline), scope);
  if (low === null) return md`**${value("mean")}** (no interval: ${reason})`;
  return md`**${value("mean")}** (95% interval ${value("low")} to ${value("high")})`;
}

/** `7.7 points (95% interval 1.2 to 14.0)`, turned so that the better of the two comes first. */
function gap(composer: Composer, { a, b, difference, low, high, p, decided, reason }: Comparison): Markup {
  const { context } = composer;
  const { headline } = context;
  if (difference === null) return md`${named(a)} and ${named(b)} have no scored task in common.`;
  const flipped = headline.better === "higher" ? difference < 0 : difference > 0;
  const [first, second] = flipped ? [b, a] : [a, b];
  const negated = difference < 0;
  const points = headline.kind === "binary";
  const value = (column: string): Markup =>
    composer.value(
      `select ${negated ? "-" : ""}${column}${points ? " * 100" : ""} from comparisons where ${onHeadline(context, headline)} and a = ${literal(a)} and b = ${literal(b)}`,
      points ? ".1f" : scoreFormat(headline),
      { ...headlineScope(context, headline), configurations: [a, b] },
    );
  const interval =
    low === null
      ? md`no interval: ${reason}`
      : md`95% interval ${value(negated ? "high" : "low")} to ${value(negated ? "low" : "high")}`;
  const size = md`${value("difference")}${points && md` points`} (${interval})`;
  const spansZero = low !== null && high !== null && low <= 0 && high >= 0;
  if (decided) {
    return md`${named(first)} is ahead of ${named(second)} by ${size}.${spansZero && md` The test resolves this gap but the interval includes zero, so the evidence is marginal.`}`;
  }
  const why =
    p === null
      ? md`, since it cannot be tested`
      : low !== null && !spansZero && md`: the interval excludes zero, but the test decides`;
  return md`The gap between ${named(first)} and ${named(second)}, ${size}, is **not resolved**${why}.`;
}

/** How far the tests of all pairs bear out the best mean. */
function certainty(standings: Standing[], tied: boolean): string {
  const [{ best, worst }] = standings as [Standing];
  const contenders = standings.filter((standing) => standing.best === 1).length;
  const subject = tied ? "The first of them" : "It";
  if (best !== 1)
    return `${subject} is behind another configuration on the tasks that both have, so the means mislead.`;
  if (worst === 1) return `${subject} is ahead of every other configuration, allowing for the number of comparisons.`;
  if (contenders === 1)
    return `${subject} has no resolved lead over ${plural((worst ?? 1) - 1, "other configuration")}.`;
  const all = contenders === 2 ? "either" : `any of the ${contenders}`;
  const which = contenders === standings.length ? all : `${contenders} of the ${standings.length}`;
  return `Allowing for every pair, the order is not settled: ${which} could rank first.`;
}

function leaders(composer: Composer, standings: Standing[]): Markup | null {
  const [first] = standings;
  const last = standings.at(-1);
  if (!first || !last) return md`No trial has a score that counts yet.`;
  if (standings.length === 1) return md`${named(first.configuration)} scores ${estimate(composer, first)}.`;
  if (first.rank === null) return md`It is a diagnostic, so the configurations are not ranked.`;
  const level = ({ rank }: Standing): Standing[] => standings.filter((standing) => standing.rank === rank);
  const end = (which: string, tied: Standing[]): Markup => {
    const [one] = tied as [Standing];
    const names = tied.map(({ configuration }) => configuration);
    return tied.length > 1
      ? md`${listOf(names, 4)} share the ${which} mean; that of ${named(one.configuration)} is ${estimate(composer, one)}.`
      : md`${named(one.configuration)} has the ${which} mean, ${estimate(composer, one)}.`;
  };
  return md`${end("best", level(first))} ${certainty(standings, level(first).length > 1)}${last.rank !== 1 && md` ${end("worst", level(last))}`}`;
}

async function comparisons(composer: Composer): Promise<(Markup | null)[]> {
  const { context } = composer;
  const rows = await composer.rows<Comparison>(`
    select a, b, difference, low, high, p, decided, reason from comparisons
    where ${onHeadline(context, context.headline)} order by a, b limit ${mostSpelledOut + 1}`);
  if (rows.length <= 1) return rows.map((row) => gap(composer, row));
  const [{ total = 0, resolved = 0 } = {}] = await composer.rows<{ total: number; resolved: number }>(
    `select count(*) as total, count(*) filter (decided) as resolved from comparisons where ${onHeadline(context, context.headline)}`,
  );
  const family = context.plan.comparisons ? "declared comparison" : "pair";
  const share =
    resolved === total ? "all are" : resolved === 0 ? "none is" : `${resolved} ${resolved === 1 ? "is" : "are"}`;
  return [
    md`Of the ${plural(total, family)}, ${share} resolved after Holm's adjustment ([Comparisons](comparisons.html)).`,
    total <= mostSpelledOut ? bullets(rows.map((row) => gap(composer, row))) : null,
  ];
}

/** Where some gap is not resolved: how large one would have had to be, or why none could be. */
async function detectable(composer: Composer): Promise<Markup | null> {
  const { context } = composer;
  const { kind, range } = context.headline;
  const pairs = `comparisons where ${onHeadline(context, context.headline)}`;
  const [{ open = 0, tested = 0, clusters = 0, few = 0 } = {}] = await composer.rows<Record<string, number>>(`
    select count(difference) filter (not decided) as open, count(p) as tested, max(clusters) as clusters,
      count(*) filter (differing < 6) as few
    from ${pairs}`);
  if (open === 0) return null;
  const opening = "Not resolved does not mean equal";
  // Holm's first step needs a p of 0.05 over the number of tests, and flipping G signs gives none below 2 / 2^G.
  if (tested === 0 || (2 * tested) / 2 ** clusters > 0.05) {
    const unit = `${clusters < context.layout.headline.clusters ? "shared " : ""}${unitOf(context.layout.headline)}`;
    return md`${opening}: with only ${plural(clusters, unit)}${tested > 1 && md` and ${tested} pairs`}, no gap of any size could be resolved.`;
  }
  const points = kind === "binary";
  const sql = `select median(mde)${points ? " * 100" : ""} as mde from ${pairs} and not decided`;
  const [{ mde = null } = {}] = await composer.rows<{ mde: number | null }>(sql);
  const floor =
    few > 0 &&
    md` ${open === 1 ? "The two differ" : `${plural(few, "pair")} ${few === 1 ? "differs" : "differ"}`} on fewer than 6 ${unitOf(context.layout.headline)}s, too few for the test to reach 0.05.`;
  if (mde === null) return md`${opening}.${floor}`;
  if (range && mde > (points ? 100 : range[1] - range[0])) {
    return md`${opening}: this design is too small to detect any gap reliably.${floor}`;
  }
  const format = points ? ".1f" : scoreFormat(context.headline);
  const size = composer.value(sql, format, headlineScope(context, context.headline));
  const adjusted = tested > 1 && md`, and a larger one after Holm's adjustment`;
  const which = open > 1 ? "a typical such pair" : tested > 1 ? "the one such pair" : "this pair";
  return md`${opening}. For ${which}, the design could reliably detect only a gap of about ${size}${points && md` points`} or more${adjusted}.${floor}`;
}

async function claims(composer: Composer): Promise<Markup | null> {
  const rows = await composer.rows<{ name: string; holds: boolean }>("select name, holds from claims");
  const failed = rows.filter(({ holds }) => !holds).map(({ name }) => name);
  if (rows.length === 0) return null;
  const link = md`[checked](provenance.html#figure-claims)`;
  if (failed.length > 0) {
    return md`**Not reproduced:** ${listOf(failed, 5)}. That is ${failed.length} of the ${plural(rows.length, "published figure")} ${link} against the raw rows.`;
  }
  return rows.length === 1
    ? md`The one published figure ${link} against the raw rows is reproduced.`
    : md`All ${rows.length} published figures ${link} against the raw rows are reproduced.`;
}

/** The Summary's sentences. They say no more than the tests support: "not resolved", never "equal". */
export async function findings(composer: Composer): Promise<(Markup | null)[]> {
  const { context } = composer;
  const { layout, headline } = context;
  const standings = await composer.rows<Standing & { pool: boolean; trials: number; provisional: boolean }>(`
    select configuration, pool, low, reason, rank, best, worst, trials, provisional
    from estimates left join ranks using (scorer, configuration, slice)
    where ${onHeadline(context, headline)} and mean not null order by rank, configuration`);
  const singles = standings.filter(({ pool }) => !pool);
  const pools = standings.filter(({ pool }) => pool).slice(0, mostSpelledOut);
  const { tasks, clusters } = layout.headline;
  const trials = singles.reduce((sum, standing) => sum + standing.trials, 0);
  const clustered = clusters < tasks.length && md` in ${plural(clusters, "cluster")}`;
  const provisional =
    standings.some((standing) => standing.provisional) && md` **Grading is not finished, so all this is provisional.**`;
  const pooled = pools.map(
    (pool) =>
      md`The pool ${named(pool.configuration)}, of ${plural(layout.pools.get(pool.configuration)?.length ?? 0, "configuration")}, scores ${estimate(composer, pool)}. `,
  );
  return [
    md`The headline is the scorer ${named(headline.name)}${headline.better === "lower" && md`, where lower is better,`} ${layout.headline.name === "all" ? "on all tasks" : onSlice(layout.headline.name)}: ${plural(layout.configurations.length, "configuration")} on ${plural(tasks.length, "task")}${clustered}, with ${plural(trials, "trial")} counted. ${leaders(composer, singles)}${provisional}`,
    ...(await comparisons(composer)),
    await detectable(composer),
    pooled.length > 0 ? md`${pooled}` : null,
    await claims(composer),
  ];
}

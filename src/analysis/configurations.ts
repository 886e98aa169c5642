import { InputError, quoted } from "../../data/model/error.js";
import { byCodeUnit, type Strength } from "../../data/model/pin.js";
import type { Plan } from "../../data/model/plan.js";
import type { Keys } from "../../data/model/study.js";
import type { Database } from "../../loaders/database.js";
import type { Faults } from "./faults.js";

export interface Configuration {
  name: string;
  pin: string;
  strength: Strength;
  settings: string | null;
  planned: number | null;
  /** The planned trials that left no row. */
  notRun: number | null;
  numbered: boolean | null;
  /** In the study's order. */
  factors: Map<string, string>;
}

export type Pair = [a: string, b: string];

/** Ranks test every pair, and this many have two million. */
const mostConfigurations = 2000;

/** In code-unit order. */
export async function readConfigurations(database: Database): Promise<Configuration[]> {
  const anyPlanned = (await database.first("from configurations where planned not null")) !== undefined;
  const rows = await database.all<Omit<Configuration, "factors">>(
    `select configuration as name, pin, strength, settings, planned, numbered,
      planned - least(planned, coalesce(ran, 0)) as "notRun"
    from configurations
    left join (select configuration, count(*) as ran from trials where ${anyPlanned} group by all) using (configuration)`,
  );
  if (rows.length > mostConfigurations) {
    const problem = `${rows.length} configurations are past the limit of ${mostConfigurations}.`;
    throw new InputError(null, problem, "Check that `configuration` or `factors` name the right columns.");
  }
  const configurations = new Map(rows.map((row) => [row.name, { ...row, factors: new Map<string, string>() }]));
  const factors = await database.all<Record<"configuration" | "factor" | "value", string>>(
    "from factors order by position, factor",
  );
  for (const { configuration, factor, value } of factors) configurations.get(configuration)?.factors.set(factor, value);
  return [...configurations.values()].sort((a, b) => byCodeUnit(a.name, b.name));
}

const factorNames = (all: Configuration[]): string[] => [...new Set(all.flatMap(({ factors }) => [...factors.keys()]))];

export function poolsOf(all: Configuration[], plan: Plan, faults: Faults): Map<string, string[]> {
  const pools = new Map<string, string[]>();
  for (const [pool, filter] of Object.entries(plan.pools)) {
    const fault = (problem: string, remedy: string): Error => faults.at(["pools", pool], problem, remedy);
    if (all.some(({ name }) => name === pool)) {
      throw fault(`the pool ${quoted(pool)} has a configuration's name.`, "Rename the pool.");
    }
    let members = all;
    for (const [factor, wanted] of Object.entries(filter)) {
      const keys = ["pools", pool, factor];
      const levelOf = ({ name, factors }: Configuration): string[] =>
        factor === "configuration" ? [name] : [factors.get(factor) ?? []].flat();
      faults.check(keys, "factor", factor, [...factorNames(all), "configuration"]);
      for (const value of wanted) faults.check(keys, factor, value, all.flatMap(levelOf));
      members = members.filter((member) => levelOf(member).some((level) => wanted.includes(level)));
    }
    if (members.length === 0) throw fault(`no configuration is in the pool ${quoted(pool)}.`, "Loosen its filter.");
    pools.set(
      pool,
      members.map(({ name }) => name),
    );
  }
  return pools;
}

export function allPairs<T>(items: T[]): [T, T][] {
  return items.flatMap((a, index) => items.slice(index + 1).map((b): [T, T] => [a, b]));
}

function listedPairs(pairs: Pair[], names: string[], pools: Map<string, string[]>, faults: Faults): Pair[] {
  const seen = new Set<string>();
  pairs.forEach((pair, index) => {
    const keys: Keys = ["comparisons", index];
    const both = pair.map(quoted).join(" and ");
    for (const name of pair) faults.check(keys, "configuration or pool", name, [...names, ...pools.keys()]);
    const members = pair.flatMap((name) => pools.get(name) ?? [name]);
    if (new Set(members).size < members.length) {
      throw faults.at(keys, `${both} share trials, so they cannot be compared.`, "Compare two that do not overlap.");
    }
    const key = JSON.stringify(pair.toSorted());
    if (seen.has(key)) throw faults.at(keys, `${both} are compared twice.`, "Remove one of the two.");
    seen.add(key);
  });
  return pairs;
}

/** The family of comparisons. A pool is in it only where the study lists it. */
export function pairsOf(all: Configuration[], pools: Map<string, string[]>, plan: Plan, faults: Faults): Pair[] {
  const names = all.map(({ name }) => name);
  if (plan.comparisons === undefined) return allPairs(names);
  if (Array.isArray(plan.comparisons)) return listedPairs(plan.comparisons, names, pools, faults);
  const { between, within = factorNames(all).filter((factor) => factor !== between) } = plan.comparisons;
  faults.check(["comparisons", "between"], "factor", between, factorNames(all));
  for (const factor of within) faults.check(["comparisons", "within"], "factor", factor, factorNames(all));
  const same = ([a, b]: [Configuration, Configuration], factor: string): boolean =>
    a.factors.get(factor) === b.factors.get(factor);
  const pairs = allPairs(all).filter((pair) => !same(pair, between) && within.every((factor) => same(pair, factor)));
  if (pairs.length === 0) {
    const problem = `no two configurations differ in ${between} and agree in ${within.join(" and ") || "the rest"}.`;
    throw faults.at(["comparisons"], problem, "Change `between` or `within`, or list the pairs.");
  }
  return pairs.map(([a, b]) => [a.name, b.name]);
}

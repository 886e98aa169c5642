import { InputError, quoted } from "../../data/model/error.js";
import { canonicalJson, pinOf } from "../../data/model/pin.js";
import type { Claim } from "../../data/model/questions.js";
import { baseTables } from "../../data/model/tables.js";
import { literal, type RowOf } from "../database.js";
import type { ImportedConfiguration } from "../importer.js";
import type { Loading } from "../loading.js";
import type { BaseRelation } from "./relations.js";
import { warnOfSimilarNames } from "./similar-names.js";
import type { CombinedSources, SourceWithRows } from "./source-rows.js";

interface Configuration {
  /** In the study's order. */
  factors: Map<string, string>;
  /** The importer's configurations that its trials came as. */
  logged: Set<ImportedConfiguration>;
  numbered: boolean;
}

type LoggedConfigurations = Map<string, ImportedConfiguration>;

/** The study's name for each logged configuration that it renames, or undefined where it splits or joins one. */
type Renamed = Map<string, string | undefined>;

/** Each distinct combination of a source's configuration, the importer's name for it, and the source's factors. */
async function combinationsIn({ db }: Loading, { fields, values, factors, imported }: SourceWithRows) {
  const selected = [values.configuration, imported?.configuration ?? "null", ...factors.map(({ sql }) => sql)];
  const rows = await db.rows(
    `select v0 as name, v1 as logged_name, to_json([${factors.map((_, index) => `v${index + 2}`)}])::varchar as levels
    from (select distinct ${selected.map((sql, index) => `(${sql})::varchar as v${index}`)} from ${fields.from})
    order by ${selected.map((_, index) => `v${index}`)}`,
    { name: "VARCHAR NOT NULL", logged_name: "VARCHAR", levels: "VARCHAR NOT NULL" },
  );
  return rows.map(({ name, logged_name: loggedName, levels }) => {
    const parsed: string[] = JSON.parse(levels);
    return {
      name,
      loggedName,
      factors: factors.map((factor, index): [string, string] => [factor.name, parsed[index] ?? ""]),
    };
  });
}

async function findConfigurations(
  loading: Loading,
  sources: SourceWithRows[],
  loggedByName: LoggedConfigurations,
): Promise<Map<string, Configuration>> {
  const all = new Map<string, Configuration>();
  for (const source of sources) {
    for (const { name, loggedName, factors } of await combinationsIn(loading, source)) {
      const configuration = all.get(name) ?? { factors: new Map(), logged: new Set(), numbered: false };
      all.set(name, configuration);
      const logged = loggedName === null ? undefined : loggedByName.get(loggedName);
      if (logged) configuration.logged.add(logged);
      configuration.numbered ||= source.numbered || logged?.numbered === true;
      const keepsLoggedFactors = factors.length === 0 && name === loggedName;
      for (const [factor, value] of keepsLoggedFactors ? Object.entries(logged?.factors ?? {}) : factors) {
        const before = configuration.factors.get(factor) ?? value;
        configuration.factors.set(factor, value);
        if (before === value) continue;
        const row = await source.fields.firstWhere(`${source.values.configuration} = ${literal(name)}`);
        const problem = `the configuration ${quoted(name)} has both ${quoted(before)} and ${quoted(value)} as its ${quoted(factor)}.`;
        throw new InputError(row?.place ?? null, problem, "Give each combination of factors its own name.");
      }
    }
  }
  for (const logged of loggedByName.values()) {
    const isPlannedOnly = logged.planned !== undefined && namesFor(logged, all).length === 0;
    if (isPlannedOnly && !all.has(logged.configuration))
      all.set(logged.configuration, {
        factors: new Map(Object.entries(logged.factors)),
        logged: new Set([logged]),
        numbered: false,
      });
  }
  return all;
}

/** The configurations that have trials of a logged one. */
function namesFor(logged: ImportedConfiguration, all: Map<string, Configuration>): string[] {
  return [...all].filter(([, configuration]) => configuration.logged.has(logged)).map(([name]) => name);
}

function rowOf(
  name: string,
  { factors, logged, numbered }: Configuration,
  all: Map<string, Configuration>,
): RowOf<typeof baseTables.configurations.columns> {
  const [first, ...others] = logged;
  const loggedSettings = others.length > 0 ? { joined: [...logged].map((each) => each.settings) } : first?.settings;
  const settings = loggedSettings ?? { configuration: name, factors: Object.fromEntries(factors) };
  const isPlanKnown =
    first !== undefined && [...logged].every((each) => each.planned !== undefined && namesFor(each, all).length === 1);
  return {
    configuration: name,
    pin: pinOf(settings),
    strength: first && others.length === 0 ? first.strength : "declared",
    settings: canonicalJson(settings),
    planned: isPlanKnown ? [...logged].reduce((sum, { planned = 0 }) => sum + planned, 0) : null,
    numbered,
  };
}

export async function assembleConfigurations(
  loading: Loading,
  sources: CombinedSources,
  loggedByName: LoggedConfigurations,
): Promise<{ configurations: BaseRelation<"configurations">; factors: BaseRelation<"factors">; renamed: Renamed }> {
  const { db } = loading;
  const all = await findConfigurations(loading, sources.each, loggedByName);
  for (const [name, { logged }] of all)
    if (logged.size > 1)
      loading.warn(`The configuration ${quoted(name)} joins ${logged.size} whose logged settings differ.`);
  const rows = [...all].map(([name, configuration]) => rowOf(name, configuration, all));
  const configurations = await db.tableOfRows("configurations", baseTables.configurations.columns, rows);
  const order = [...new Set([...all.values()].flatMap(({ factors }) => [...factors.keys()]))];
  const factorRows = [...all].flatMap(([configuration, { factors }]) =>
    [...factors].map(([factor, value]) => ({ configuration, factor, value, position: order.indexOf(factor) })),
  );
  const factors = await db.tableOfRows("factors", baseTables.factors.columns, factorRows);
  if (all.size > 1)
    await warnOfSimilarNames(loading, "configurations", `select configuration as name from ${configurations}`);

  const renamed: Renamed = new Map();
  for (const [loggedName, logged] of loggedByName) {
    const [name = loggedName, ...others] = namesFor(logged, all);
    if (name !== loggedName || others.length > 0)
      renamed.set(loggedName, others.length === 0 && all.get(name)?.logged.size === 1 ? name : undefined);
  }
  return { configurations, factors, renamed };
}

/** The importers' claims under the study's names, without those whose configuration the study splits or joins. */
export function claimsAfterRenaming(loading: Loading, claims: Claim[], renamed: Renamed): Claim[] {
  return claims.flatMap((claim) => {
    const original = claim.configuration ?? [...renamed.keys()].find((name) => claim.sql?.includes(literal(name)));
    if (original === undefined || !renamed.has(original)) return [claim];
    const name = renamed.get(original);
    if (name === undefined) {
      loading.warn(`The log's figure ${quoted(claim.name)} is not checked: the study regroups its trials.`);
      return [];
    }
    const sql = claim.sql?.replaceAll(literal(original), () => literal(name));
    return [{ ...claim, configuration: claim.configuration && name, sql }];
  });
}

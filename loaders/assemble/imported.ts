import { canonicalJson } from "../../data/model/pin.js";
import type { Claim } from "../../data/model/questions.js";
import type { Source } from "../../data/model/source.js";
import type { Keys } from "../../data/model/study.js";
import { type Cell, literal, oneOf } from "../database.js";
import { Fields } from "../fields/fields.js";
import type { Imported, ImportedConfiguration, ImportedScorer, ImportedTrial } from "../importer.js";
import type { Loading } from "../loading.js";
import { firstId, type Sheet } from "../tables/sheet.js";
import { type GradeColumns, gradeFieldsOf, gradeOf } from "./grade-columns.js";
import { type Part, partOf, type RowColumn, rowColumns } from "./part.js";

/** What importers found besides trials. */
export interface Findings {
  configurations: Map<string, ImportedConfiguration>;
  scorers: Map<string, ImportedScorer>;
  claims: Claim[];
}

/** A source of the study, and the test that an imported trial's `source` is one of its files. */
export interface Origin {
  columns: Source["columns"];
  keys: Keys;
  has(file: string): boolean;
}

const trialNames = Object.keys(rowColumns) as RowColumn[];
const trialHeaders = [...trialNames, "labels", "metadata"];
const gradeHeaders = ["scorer", "score", "status", "scorer_version", "reason", "settings"];
const cell = (header: string): string => `_c${[...trialHeaders, ...gradeHeaders].indexOf(header)}`;
const declared = (headers: string[]): string => headers.map((header) => `${cell(header)} varchar`).join(", ");
const json = (value: object | undefined): string | undefined => value && JSON.stringify(value);

/** Streams an importer's items into the database, and gives the files of each origin. */
async function stage(
  loading: Loading,
  table: string,
  items: AsyncIterable<Imported>,
  origins: Origin[],
  findings: Findings,
): Promise<number[][]> {
  const { db } = loading;
  await db.run(`create table ${table} (_id bigint, _file integer, _row integer, ${declared(trialHeaders)});
    create table ${table}_grades (_id bigint, ${declared(gradeHeaders)})`);
  const open = (name: string) => db.connection.createAppender(name);
  const [trials, grades, turns] = [await open(table), await open(`${table}_grades`), await open("turns")];
  const append = (appender: typeof trials, id: bigint, cells: (Cell | undefined)[]): void => {
    appender.appendBigInt(id);
    for (const value of cells)
      if (value === undefined || value === null) appender.appendNull();
      else appender.appendVarchar(String(value));
    appender.endRow();
  };
  const files = new Map<string, number>();
  const filesOf = origins.map((): number[] => []);
  // Metadata can be large, and is of use only where the study asks for it.
  const keepsMetadata = origins.some(({ columns }) => /metadata/i.test(JSON.stringify(columns)));
  let id = firstId(loading.files.length);
  const add = (trial: ImportedTrial): void => {
    if (!files.has(trial.source)) {
      const file =
        loading.files.push({ name: trial.source, unit: /\.jsonl$/i.test(trial.source) ? "line" : "row" }) - 1;
      files.set(trial.source, file);
      filesOf[
        Math.max(
          0,
          origins.findIndex(({ has }) => has(trial.source)),
        )
      ]?.push(file);
      loading.study.log.progress(`Reading ${trial.source}`);
    }
    const nested = [json(trial.labels), keepsMetadata ? json(trial.metadata) : null];
    append(trials, id, [
      files.get(trial.source),
      trial.source_row,
      ...trialNames.map((name) => trial[name]),
      ...nested,
    ]);
    for (const { scorer, score, status, scorer_version, reason, settings } of trial.grades) {
      if (!findings.scorers.has(scorer)) findings.scorers.set(scorer, { name: scorer });
      // Whether there is a score is known only once the study's `map` has read it.
      const stated = status === "scored" ? null : status;
      append(grades, id, [scorer, score, stated, scorer_version, reason, settings && canonicalJson(settings)]);
    }
    for (const [index, { role, text }] of (trial.transcript ?? []).entries())
      append(turns, id, [index + 1, role, text]);
    id++;
  };
  try {
    for await (const item of items) {
      if ("trial" in item) add(item.trial);
      else if ("configuration" in item)
        findings.configurations.set(item.configuration.configuration, item.configuration);
      else if ("scorer" in item) findings.scorers.set(item.scorer.name, item.scorer);
      else if ("claim" in item) findings.claims.push(item.claim);
      else loading.warn(item.warning);
    }
  } finally {
    for (const appender of [trials, grades, turns]) appender.closeSync();
  }
  return filesOf;
}

/**
 * Makes an importer's trials look like tables, so that the study's `columns` read them like any other: one with a row
 * for each trial, and one in the long layout with a row for each grade.
 */
async function partFor(
  loading: Loading,
  table: string,
  files: number[],
  { columns, keys }: Origin,
  findings: Findings,
): Promise<Part> {
  const fieldsOver = async (query: string, headers: [header: string, sql: string][]): Promise<Fields> => {
    const view = loading.fresh("imported");
    await loading.db.run(`create view ${view} as ${query}`);
    const all = new Set(files);
    const sheetColumns = headers.map(([header, sql]) => ({ header, sql, files: all }));
    const sheet: Sheet = { view, columns: sheetColumns, files, nested: true, decimal: "." };
    return new Fields(loading, sheet, keys);
  };
  const own = (headers: string[]): [string, string][] => headers.map((header) => [header, cell(header)]);
  const trials = await fieldsOver(`from ${table} where _file in (select unnest([${files}]))`, own(trialHeaders));
  const part = await partOf(trials, columns);
  for (const name of ["detail", "run_pin", "key_check", "isolation"] as const) part.values[name] = cell(name);
  part.imported = { labels: cell("labels"), configuration: cell("configuration") };

  const logged = async (
    where: string,
    options: Parameters<typeof gradeOf>[1],
    alias: string[],
  ): Promise<GradeColumns | undefined> => {
    const fields = await fieldsOver(`from ${trials.sheet.view} join ${table}_grades using (_id) where ${where}`, [
      ...own([...trialHeaders, ...gradeHeaders]),
      ...alias.map((name): [string, string] => [name, cell("score")]),
    ]);
    const renamed = alias.length === 0 ? await fields.text(columns.scorer, ["scorer"]) : undefined;
    const grade = await gradeOf(fields, { ...options, scorer: renamed?.sql ?? options.scorer });
    return grade && { fields, values: { ...grade.values, reason: cell("reason"), settings: cell("settings") } };
  };
  const implied = (name: string): string => name;
  const entries = Object.entries(columns.scores ?? {});
  const others = `not ${oneOf(
    cell("scorer"),
    entries.map(([name]) => name),
  )}`;
  const grades = [await logged(others, { given: columns, keys: [], scorer: cell("scorer"), implied }, [])];
  for (const [name, entry] of entries) {
    const options = { given: gradeFieldsOf(entry), keys: ["scores", name], scorer: literal(name), implied };
    const alias = [...trialHeaders, ...gradeHeaders].includes(name) ? [`scores.${name}`] : [name];
    const isLogged = findings.scorers.has(name);
    grades.push(
      await (isLogged ? logged(`${cell("scorer")} = ${literal(name)}`, options, alias) : gradeOf(trials, options)),
    );
  }
  return { ...part, grades: grades.filter((grade) => grade !== undefined) };
}

/** Reads one importer's items, as one part for each origin that has trials. */
export async function importParts(
  loading: Loading,
  items: AsyncIterable<Imported>,
  origins: Origin[],
  findings: Findings,
): Promise<Part[]> {
  const table = loading.fresh("imported");
  const filesOf = await stage(loading, table, items, origins, findings);
  const parts: Part[] = [];
  for (const [index, files] of filesOf.entries())
    if (files.length > 0) parts.push(await partFor(loading, table, files, origins[index] as Origin, findings));
  return parts;
}

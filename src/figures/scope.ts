import { canonicalJson } from "../../data/model/pin.js";
import { baseTables, type Columns } from "../../data/model/tables.js";
import { oneOf } from "../../loaders/database.js";
import type { Analysis } from "../analysis/analysis.js";
import { resultTables } from "../analysis/results/index.js";
import { type Answer, subquery } from "../analysis/sandbox.js";
import { wordsIn } from "../analysis/sql-text.js";
import { views } from "../analysis/views.js";
import { configurationsIn, tasksIn } from "./basis.js";
import type { Scope } from "./figure.js";

interface Table {
  name: string;
  columns: string[];
  /** Each of its rows is an aggregate of many trials. */
  derived: boolean;
}

const described = (name: string, columns: Columns, derived: boolean): Table => ({
  name,
  columns: Object.keys(columns),
  derived,
});

const tables: Table[] = [
  ...Object.entries(baseTables).map(([name, { columns }]) => described(name, columns, false)),
  ...Object.entries(views).map(([name, { columns }]) => ({ name, columns: Object.keys(columns), derived: false })),
  ...resultTables.map(({ name, columns }) => described(name, columns, true)),
];

/** The SQL condition for a table's rows within a scope that has one field, or null if the table cannot be filtered by it. */
function within(analysis: Analysis, { columns, derived, name }: Table, scope: Scope): string | null {
  const has = (column: string): boolean => columns.includes(column);
  const onTrials = (column: string, values: string[]): string | null => {
    if (has(column)) return oneOf(column, values);
    if (has("trial")) return `trial in (select trial from main.trials where ${oneOf(column, values)})`;
    return derived ? null : "true";
  };
  if (scope.scorers) return has("scorer") ? oneOf("scorer", scope.scorers) : derived ? null : "true";
  if (scope.configurations) {
    const names = [...scope.configurations, ...configurationsIn(analysis, scope)];
    return name === "comparisons" ? `${oneOf("a", names)} and ${oneOf("b", names)}` : onTrials("configuration", names);
  }
  if (scope.slices && has("slice")) return oneOf("slice", scope.slices);
  return onTrials(
    "task",
    tasksIn(analysis, scope).map((task) => analysis.layout.tasks.names[task] as string),
  );
}

/**
 * The trials that an author's query depends on. The names that it mentions or returns suggest a scope. Each field of
 * that scope is kept only if the query gives the same rows when the tables are filtered to it, and the same rows from
 * the remaining trials as from empty tables. So a query for the best task depends on all tasks, though it returns one.
 */
export async function scopeOf(analysis: Analysis, sql: string, { rows }: Answer): Promise<Scope> {
  const { layout } = analysis;
  const words = wordsIn(sql);
  const used = tables.filter(({ name }) => words.has(name));
  if (used.length === 0 && !words.has("query")) return { scorers: [], slices: [] };
  const quotedTexts = [...sql.matchAll(/'((?:[^']|'')*)'/g)].map(([, text = ""]) => text.replaceAll("''", "'"));
  const mentioned = new Set([...quotedTexts, ...rows.flat()]);
  const named = (names: string[]): string[] => names.filter((name) => mentioned.has(name));
  const slices = [...layout.slices.values()].filter(
    ({ name, within, label, value }) =>
      mentioned.has(name) || (!within && mentioned.has(label) && label && mentioned.has(value)),
  );
  const suggestions: Scope[] = [
    { scorers: named(analysis.scorers.map(({ name }) => name)) },
    { configurations: named([...layout.configurations.map(({ name }) => name), ...layout.pools.keys()]) },
    { slices: slices.map(({ name }) => name) },
    { tasks: named(layout.tasks.names) },
  ];

  const scope: Scope = used.some(({ columns, derived }) => derived || columns.includes("scorer"))
    ? {}
    : { scorers: [] };
  // With these words, a query can read the original table instead of the filtered one.
  if (["main", "memory", "query", "query_table"].some((word) => words.has(word))) return scope;
  const over = async (tests: (string | null)[]): Promise<string | null> => {
    const cut = used.map(({ name }, index) => `${name} as (from main.${name} where ${tests[index]})`);
    // In brackets after FROM it can only be a query, so the sandbox need not plan it once more to find that out.
    const again = await analysis.ask(`from (with ${cut.join(", ")} from ${subquery(sql)})`).catch(() => null);
    return again && unordered(again.rows);
  };
  for (const suggestion of suggestions) {
    const tests = used.map((table) => within(analysis, table, suggestion));
    if (Object.values(suggestion).flat().length === 0 || tests.includes(null) || tests.every((test) => test === "true"))
      continue;
    if ((await over(tests)) !== unordered(rows)) continue;
    const otherwise = (test: (inside: string | null) => string): (string | null)[] =>
      tests.map((inside) => (inside === "true" ? inside : test(inside)));
    const rest = await over(otherwise((inside) => `(${inside}) is not true`));
    if (rest !== null && rest === (await over(otherwise(() => "false")))) Object.assign(scope, suggestion);
  }
  return scope;
}

function unordered(rows: Answer["rows"]): string {
  return rows.map(canonicalJson).sort().join();
}

import { uncorrected } from "../../data/model/corrected.js";
import { byCodeUnit } from "../../data/model/pin.js";
import type { TableDefinition } from "../../data/model/table-definition.js";
import { baseTableNames, baseTables } from "../../data/model/tables.js";
import { literal } from "../../loaders/database.js";
import type { Analysis } from "../analysis/analysis.js";
import { viewsSql } from "../analysis/policy.js";
import { resultTables } from "../analysis/results/index.js";
import { views } from "../analysis/views.js";
import type { Catalog } from "./document.js";
import { queryFragment } from "./links.js";
import { blocks, bullets, type Markup, md, script, section } from "./markup.js";

export function catalogOf({ plan, sampled }: Analysis): Catalog {
  return {
    tables: [...baseTableNames, ...resultTables.map(({ name }) => name)],
    views: Object.keys(views),
    viewsSql: viewsSql(plan.scorers, sampled),
  };
}

/** `query`, unless an author's page has that name. */
export function queryPagePath(authorsPaths: string[]): string {
  let path = "query";
  while (authorsPaths.some((other) => other.toLowerCase() === path)) path += "-tables";
  return path;
}

/** Framework would encode the address a second time, unless the link is marked external. */
const queryLink = (text: string, sql: string): Markup => md`<a rel="external" href="${queryFragment(sql)}">${text}</a>`;

function examplesFor({ headline, plan }: Analysis): [question: string, sql: string][] {
  const scorer = `scorer = ${literal(headline.name)}`;
  const slice = `slice = ${literal(plan.headline.slice)}`;
  const [bestFirst, worstFirst] = headline.better === "higher" ? [" desc", ""] : ["", " desc"];
  return [
    [
      "Each configuration's mean and 95% interval",
      `select configuration, mean, low, high, tasks\nfrom estimates\nwhere ${scorer} and ${slice}\norder by mean${bestFirst}, configuration`,
    ],
    [
      "The differences between configurations, clearest first",
      `select a, b, difference, low, high, p_holm\nfrom comparisons\nwhere ${scorer} and ${slice}\norder by p_holm, a, b`,
    ],
    [
      "The ten hardest tasks",
      `select task, avg(mean) as mean, sum(trials) as trials\nfrom task_scores\nwhere scorer = ${literal(uncorrected(headline).name)}\ngroup by task\norder by mean${worstFirst}, task\nlimit 10`,
    ],
    [
      "How each configuration's trials ended",
      "select configuration, outcome, count(*) as trials\nfrom trials\ngroup by all\norder by all",
    ],
  ];
}

function tableListing(tables: Record<string, TableDefinition>): Markup {
  const entries = Object.entries(tables)
    .sort(([a], [b]) => byCodeUnit(a, b))
    .map(([name, { columns }]) => {
      const link = queryLink(name, `select * from ${name} limit 100`);
      return md`<dt>${link}</dt><dd>${Object.keys(columns).join(", ")}</dd>`;
    });
  return md`<dl class="table-columns">${entries}</dl>`;
}

export function queryPage(analysis: Analysis): Markup {
  const examples = examplesFor(analysis);
  const needsScript = md`<p>This part needs JavaScript. The same tables are in the files under data/.</p>`;
  const results = Object.fromEntries(resultTables.map((table) => [table.name, table]));
  return blocks(
    md`Ask your own question of this report's tables, in DuckDB's SQL. It is computed in your browser, and nothing is sent anywhere. The address holds the query, so you can share it.`,
    md`<div><query-editor base="" sql="${examples[0]?.[1]}">${needsScript}</query-editor></div>`,
    section("Examples", bullets(examples.map(([question, sql]) => queryLink(question, sql)))),
    section("Tables of results", md`Each name opens the table's first rows.`, tableListing(results)),
    section(
      "Tables of trials",
      md`Average <code>task_scores</code>, not <code>grades</code>: <code>grades</code> leaves out the failures that count as 0, and gives more weight to a task with more repeats.`,
      tableListing({ ...baseTables, ...views }),
    ),
    script("query"),
  );
}

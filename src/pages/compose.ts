import type { Place } from "../../data/model/error.js";
import type { Analysis } from "../analysis/analysis.js";
import { resultTables } from "../analysis/results/index.js";
import type { ChartRenderer } from "../figures/draw/renderer.js";
import { comparisonsPage } from "./comparisons.js";
import { Composer } from "./composer.js";
import { type Document, type Notebook, type Page, type Part, partsIn } from "./document.js";
import { failuresPage } from "./failures.js";
import { gradingPage } from "./grading.js";
import { blocks, Markup, md, script } from "./markup.js";
import { methodsPage } from "./methods.js";
import { withFigureNumbers } from "./notebook/figure-numbers.js";
import { inPageOrder } from "./notebook/order.js";
import { withFreedIds } from "./notebook/own-ids.js";
import { pathOf } from "./notebook/path.js";
import { splitEndMatter } from "./notebook/writing.js";
import { readNotebook } from "./notebook.js";
import { provenancePage, type Tools } from "./provenance.js";
import { catalogOf, queryPage, queryPagePath } from "./query.js";
import { repeatsPage } from "./repeats.js";
import { resultsPage } from "./results.js";
import { applySettings, type Body, permanentPages } from "./settings/apply.js";
import { checkDataNames } from "./settings/check.js";
import { leadOf, logoOf } from "./settings/lead.js";
import { inReportOrder } from "./settings/page-order.js";
import { summaryOpening, summaryPage } from "./summary.js";
import { tasksPage } from "./tasks.js";
import { termsSection, withTermLinks } from "./terms.js";

type Write = (composer: Composer) => Promise<Markup | null>;

const builtIn: [path: string, title: string, write: Write][] = [
  ["index", "Summary", summaryPage],
  ["methods", "Methods", methodsPage],
  ["results", "Results", resultsPage],
  ["comparisons", "Comparisons", comparisonsPage],
  ["repeats", "Repeats", repeatsPage],
  ["grading", "Grading", gradingPage],
  ["failures", "Failures", failuresPage],
  ["tasks", "Tasks", tasksPage],
];

export interface Composition {
  document: Document;
  places: Map<string, Place>;
}

function withChartScript(page: Page, parts: Map<string, Part>): Page {
  const hasFigure = partsIn(page.markdown).some((id) => parts.get(id)?.kind === "figure");
  return hasFigure ? { ...page, markdown: blocks(new Markup(page.markdown), script("charts", page.path)).text } : page;
}

/** Methods is the explanation at length, and Provenance quotes the sources, so neither gets links. */
const pagesWithTermLinks = builtIn.map(([path]) => path).filter((path) => path !== "methods");

function withTerms({ figures }: Composer, bodies: Body[]): Body[] {
  const linked = bodies.map(
    ([path, title, body]): Body => [
      path,
      title,
      body && pagesWithTermLinks.includes(path) ? withTermLinks(body) : body,
    ],
  );
  const explanations = termsSection(
    linked.map(([, , body]) => body?.text ?? ""),
    figures.flatMap(({ terms = [] }) => terms),
  );
  return linked.map(([path, title, body]) => [path, title, path === "methods" ? blocks(body, explanations) : body]);
}

/** Writes every page. An author's page with a built-in page's name goes at the top of that page. */
export async function compose(
  analysis: Analysis,
  notebooks: Notebook[],
  tools: Tools,
  renderer?: ChartRenderer,
): Promise<Composition> {
  checkDataNames(analysis);
  await analysis.compute(...resultTables);
  const queryPath = analysis.plan.publish.live_sql ? queryPagePath(notebooks.map(pathOf)) : undefined;
  const composer = new Composer(analysis, renderer);
  const bodies: Body[] = [];
  for (const [path, title, write] of builtIn) bodies.push([path, title, await composer.builtInPage(path, write)]);
  if (queryPath) bodies.push([queryPath, "Query", queryPage(analysis)]);
  const finishProvenance = await provenancePage(composer, tools);
  const authored = new Map<string, Page>();
  for (const notebook of inPageOrder(notebooks)) authored.set(pathOf(notebook), await readNotebook(composer, notebook));
  bodies.push(["provenance", "Provenance", await finishProvenance()]);

  const permanent = permanentPages(queryPath);
  const written = bodies.map(([path, title, body]): Body => [path, title, withFreedIds(composer, body)]);
  const { bodies: wanted, leftOut } = applySettings(composer, written, authored, permanent);
  const pages = withTerms(composer, wanted).flatMap(([path, title, body]): Page[] => {
    const own = authored.get(path);
    if (!body && !own) return [];
    const opening = path === "index" ? summaryOpening(analysis.plan) : md`# ${title}`;
    const [prose, endMatter] = own ? splitEndMatter(own.markdown.replace(/^# .*\n*/, "")) : [];
    // Framework takes a heading that follows the title directly for a subtitle, and leaves it out of the contents.
    const markdown = blocks(
      logoOf(analysis.plan, path),
      opening,
      md`<div hidden></div>`,
      leadOf(analysis.plan, path),
      prose,
      body,
      endMatter,
    ).text;
    return [{ path, title, settings: own?.settings ?? {}, markdown }];
  });
  pages.push(...[...authored.values()].filter(({ path }) => !bodies.some(([builtInPath]) => builtInPath === path)));
  const shown = new Set(pages.flatMap(({ markdown }) => partsIn(markdown)));
  const parts = [...composer.parts.values()]
    .filter((part) => shown.has(part.id) || leftOut.includes(part.id) || (part.kind === "figure" && part.singleMark))
    .map((part) => (part.kind === "figure" ? { ...part, queryPage: queryPath } : part));
  const catalog = queryPath ? catalogOf(analysis) : undefined;
  const ordered = withFigureNumbers(inReportOrder(analysis.plan, pages, permanent));
  const responsive = ordered.map((page) => withChartScript(page, composer.parts));
  return { document: { pages: responsive, parts, notebooks, catalog, tools }, places: composer.places };
}

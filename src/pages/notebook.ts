import { posix } from "node:path";
import { z } from "zod";
import { InputError, type Place, quoted } from "../../data/model/error.js";
import { suggest } from "../../data/model/nearest.js";
import { quoteSchema } from "../../data/model/published-transcripts.js";
import { oneOrMore, text } from "../../data/model/scalars.js";
import { readYaml, validateYaml } from "../../loaders/yaml.js";
import { type Column, idSchema } from "../figures/figure.js";
import { scopeOf } from "../figures/scope.js";
import type { Composer } from "./composer.js";
import { type Notebook, type Page, slot } from "./document.js";
import { copyOfBuiltIn } from "./notebook/copies.js";
import { asShown } from "./notebook/display-names.js";
import { frontMatterOf } from "./notebook/front-matter.js";
import { attachedTables, isLive, withLiveCells } from "./notebook/live-cells.js";
import { takeId } from "./notebook/own-ids.js";
import { pathOf } from "./notebook/path.js";
import { piecesOf } from "./notebook/pieces.js";
import { quotedSteps } from "./notebook/quoted-steps.js";
import { prepareSpec } from "./notebook/spec.js";
import { titleOf } from "./notebook/title.js";
import { valueAttributes } from "./notebook/value-attributes.js";
import { resolveWriting } from "./notebook/writing.js";

const blockSchema = z.strictObject({
  id: text.pipe(idSchema),
  title: text.optional(),
  caption: text.optional(),
  alt: text.optional(),
  from: text.optional(),
  where: z.record(z.string(), oneOrMore(text)).optional(),
  display_names: z.boolean().optional(),
  quote: quoteSchema.optional(),
  sql: z.string().optional(),
  spec: z.record(z.string(), z.unknown()).optional(),
});

function columnFor(field: string): Column {
  return { label: field, field, as: field === "task" ? "task" : field === "configuration" ? "trials" : undefined };
}

async function figureBlock(composer: Composer, file: string, body: string, firstLine: number): Promise<string> {
  const yaml = readYaml(file, body, firstLine);
  const block = validateYaml(yaml, blockSchema);
  const { id, title = "", caption = "", alt, sql, spec = null } = block;
  const at = (...keys: string[]): Place => ({ file, line: yaml.lineOf(keys) });
  if (block.quote) return quotedSteps(composer, { ...block, quote: block.quote }, at);
  if (block.from !== undefined) return copyOfBuiltIn(composer, { ...block, from: block.from }, at);
  if (sql === undefined) {
    const known = composer.figures.map((figure) => figure.id);
    if (spec) throw new InputError(at("spec"), "the figure has a spec but no query.", "Add `sql`.");
    if (!known.includes(id)) {
      const remedy = `${suggest(id, known)} A figure of your own needs \`sql\`.`;
      throw new InputError(at("id"), `there is no built-in figure ${quoted(id)}.`, remedy);
    }
    const extra = Object.keys(block).find((key) => key !== "id");
    if (!extra) return slot({ kind: "figure", id });
    throw new InputError(
      at(extra),
      `a built-in figure's ${extra} cannot be changed.`,
      `To show a copy with your own words or some of its rows, write \`from: ${id}\` and an id of your own.`,
    );
  }
  if (block.where) throw new InputError(at("where"), "`where` is for a copy of a built-in figure.", "Filter in `sql`.");
  takeId(composer, id, at("id"));
  const answer = await composer.analysis.ask(sql, at("sql"));
  if (spec && answer.rows.length === 0)
    throw new InputError(at("sql"), "the query gives no rows to draw.", "Check the names in its WHERE.");
  const { display, ...shown } = asShown(composer.context, answer, block.display_names);
  if (spec) prepareSpec(spec, shown.answer, shown.context, (keys) => at("spec", ...keys));
  const figure = {
    kind: "figure" as const,
    ...{ id, title, caption, sql: sql.trim(), spec },
    ...(display && { display }),
    alt: alt ?? `Chart: ${title || caption || id} The table under it has the same data.`,
    columns: answer.columns.map(columnFor),
    scope: await scopeOf(composer.analysis, sql, answer),
  };
  return composer.add(figure, at(spec ? "spec" : "id")).text;
}

async function inlineValue(
  composer: Composer,
  attributes: string,
  sql: string | undefined,
  place: Place,
): Promise<string> {
  if (sql === undefined) throw new InputError(place, "this <sql-value> is never closed.", "End it with </sql-value>.");
  const { format, name } = valueAttributes(attributes, place);
  const answer = await composer.analysis.ask(sql.trim(), place);
  const { columns, rows } = answer;
  if (columns.length !== 1 || rows.length !== 1 || rows[0]?.[0] === null) {
    const found =
      columns.length === 1 && rows.length === 1 ? "null" : `${rows.length} rows of ${columns.length} columns`;
    throw new InputError(
      place,
      `the query gives ${found}, not one value.`,
      "Select one column of one row. Check the names in its WHERE.",
    );
  }
  return composer.value(sql.trim(), format, await scopeOf(composer.analysis, sql, answer), place, name).text;
}

/** An author's page, with a slot in place of each figure and number. Its first level-1 heading is its title. */
export async function readNotebook(composer: Composer, notebook: Notebook): Promise<Page> {
  const { file } = notebook;
  const { body, draft: _draft, bibliography: _files, order: _order, sql = {}, ...settings } = frontMatterOf(notebook);
  const writing = resolveWriting(composer, notebook, pathOf(notebook));
  let markdown = "";
  let done = 0;
  for (const piece of piecesOf(body)) {
    const before = body.slice(0, piece.start).split("\n");
    const line = before.length;
    let text = writing.slice(piece.start, piece.end);
    if (piece.kind === "tag") text = await inlineValue(composer, piece.attributes, piece.sql, { file, line });
    else if (piece.language === "figure") {
      // A blank line ends the block of HTML, inside the same list item or quotation.
      const margin = before.at(-1)?.replace(/[^>\s]/g, " ");
      text = `${await figureBlock(composer, file, piece.body, line + 1)}\n${margin}`;
    }
    // Framework would run it.
    else if (piece.language === "sql" && !isLive(piece)) text = text.replace(/sql.*/i, "sql run=false");
    markdown += writing.slice(done, piece.start) + text;
    done = piece.end;
  }
  markdown = writing
    .finish(markdown + writing.slice(done))
    .replace(/^\s*\n/, "")
    .trimEnd();
  const path = pathOf(notebook);
  const title = settings.title ?? (await titleOf(composer, markdown)) ?? posix.basename(path);
  return withLiveCells({ path, title, settings, markdown }, attachedTables(notebook, sql));
}

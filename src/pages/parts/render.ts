import { InputError, messageOf, type Place } from "../../../data/model/error.js";
import { pinOf, shortPin } from "../../../data/model/pin.js";
import type { Analysis } from "../../analysis/analysis.js";
import { type Answer, objectsOf } from "../../analysis/sandbox.js";
import { averageSentenceFor } from "../../figures/average.js";
import { Bases, type Basis } from "../../figures/basis.js";
import { shownRows } from "../../figures/display.js";
import type { ChartRenderer } from "../../figures/draw/renderer.js";
import { withData } from "../../figures/draw/theme.js";
import { type Unscored, unscoredIn } from "../../figures/failure-policy.js";
import type { Figure } from "../../figures/figure.js";
import type { Part, Value } from "../document.js";
import { html } from "../markup.js";
import { cellText } from "./cells.js";
import { csvLines } from "./csv.js";
import { latexTable, markdownTable, tableTexts } from "./exports.js";
import { typeset } from "./formula.js";
import { frameHtml, pinLine } from "./frame.js";

export type Files = Map<string, string | Uint8Array>;

export interface Computed {
  answer: Answer;
  basis: Basis;
  /** Covers the query, the spec, the rows and the pins of the trials behind them. */
  pin: string;
  /** The trials without a score of the scorers that it rests on. The failure policy matters only for these. */
  unscored: Unscored[];
}

export interface Rendered {
  part: Part;
  /** What goes in the part's slot. */
  html: string;
  files: Files;
  /** A formula has none. */
  computed?: Computed;
}

export interface RenderContext {
  analysis: Analysis;
  renderer: ChartRenderer;
  places: Map<string, Place>;
}

async function compute({ analysis, places }: RenderContext, bases: Bases, part: Figure | Value): Promise<Computed> {
  const answer = await analysis.ask(part.sql, places.get(part.id));
  const basis = await bases.of(part.scope);
  const spec = part.kind === "figure" ? part.spec : part.format;
  const pin = pinOf({ sql: part.sql, spec, ...answer, pins: basis.pins.map(({ pin }) => pin) });
  const unscored = (await unscoredIn(analysis)).filter((each) =>
    basis.pins.some(({ scorer }) => scorer === each.scorer),
  );
  return { answer, basis, pin, unscored };
}

async function renderFigure(
  { analysis, renderer, places }: RenderContext,
  figure: Figure,
  computed: Computed,
): Promise<Rendered> {
  const { id, spec, columns } = figure;
  const { answer, basis, pin } = computed;
  const rows = shownRows(objectsOf(answer), figure.display);
  const line = pinLine(basis, pin);
  const whole = spec && withData(spec, rows);
  const drawing =
    whole &&
    (await renderer.draw(whole, id).catch((error) => {
      const problem = `the figure ${id} cannot be drawn: ${messageOf(error)}`;
      throw new InputError(places.get(id) ?? null, problem, "Check its Vega-Lite spec.");
    }));
  const narrow =
    figure.narrowSpec && (await renderer.draw(withData(figure.narrowSpec, rows), `${id}--narrow`, { svgOnly: true }));
  const texts = tableTexts(columns, rows);
  const downloads: [label: string, extension: string, content: string | Uint8Array][] = [
    ["CSV", "csv", csvLines([answer.columns, ...answer.rows])],
    ["Markdown", "md", markdownTable(texts, line)],
    ["LaTeX", "tex", latexTable(texts, line)],
  ];
  if (drawing) {
    const json = `${JSON.stringify({ ...whole, usermeta: { pin, pins: basis.pins } })}\n`;
    downloads.unshift(["SVG", "svg", drawing.svg], ["PNG", "png", drawing.png], ["Vega-Lite", "vl.json", json]);
  }
  const pathOf = (extension: string): string => `figures/${id}.${extension}`;
  const links = downloads.map(([label, extension]): [string, string] => [label, pathOf(extension)]);
  const average = averageSentenceFor(figure.sql, analysis.layout.weighting);
  return {
    part: figure,
    computed,
    html: frameHtml(analysis.plan, {
      ...computed,
      figure,
      rows,
      svg: drawing?.svg ?? null,
      narrowSvg: narrow?.svg,
      average,
      downloads: links,
    }),
    files: new Map(downloads.map(([, extension, content]) => [pathOf(extension), content])),
  };
}

export const valueText = (value: Value, { rows }: Answer): string => cellText(rows[0]?.[0], value.format);

function renderValue(value: Value, computed: Computed): Rendered {
  const title = `${value.sql}\nPin ${shortPin(computed.pin)}`;
  const shown = html`<span class="value" title="${title}" tabindex="0">${valueText(value, computed.answer)}</span>`;
  return { part: value, computed, html: shown.text, files: new Map() };
}

/** Starts on every part, in order. Charts are drawn on another thread while the later parts' queries run. */
export async function renderParts(context: RenderContext, parts: Part[]): Promise<Promise<Rendered>[]> {
  const bases = new Bases(context.analysis);
  const renderings: Promise<Rendered>[] = [];
  for (const part of parts) {
    const computing = part.kind === "formula" ? null : compute(context, bases, part);
    const rendering = (async (): Promise<Rendered> => {
      if (part.kind === "formula")
        return { part, html: await typeset(part, context.places.get(part.id)), files: new Map() };
      const computed = (await computing) as Computed;
      return part.kind === "value" ? renderValue(part, computed) : renderFigure(context, part, computed);
    })();
    // The caller gets the error when it awaits the rendering.
    rendering.catch(() => {});
    renderings.push(rendering);
    await computing?.catch(() => {});
  }
  return renderings;
}

import { csvFormat } from "d3-dsv";
import { objectsOf } from "../../src/analysis/sandbox.js";
import { drawSvg } from "../../src/figures/draw/svg.js";
import { withData } from "../../src/figures/draw/theme.js";
import { fill } from "../../src/pages/document.js";
import { markdownTable, tableTexts } from "../../src/pages/parts/exports.js";
import { valueText } from "../../src/pages/parts/render.js";
import { composed } from "../report/composed.js";
import { studyWith } from "../support/load.js";

/** Made-up trials from each configuration's scores, one for each task. A null is a task that was not run. */
export function trialsOf(scores, more = () => ({})) {
  return Object.entries(scores).flatMap(([configuration, byTask]) =>
    byTask.flatMap((score, task) =>
      score === null ? [] : [{ task: `t${task}`, configuration, repeat: 1, score, ...more(task, configuration) }],
    ),
  );
}

const plain = (markup) =>
  markup
    .replace(/<\/t[dh]>/g, " | ")
    .replace(/<[^>]*>|\*\*/g, "")
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
    .replace(/[ \t]+/g, " ");

/**
 * A study's report as a reader has it: each page's prose with its numbers, and each figure's caption and table.
 * `chart(id)` draws one chart and gives its texts and tooltips.
 */
export function readStudy(folder) {
  return composed(folder, async (analysis, document) => {
    const [values, figures] = [{}, {}];
    for (const part of document.parts) {
      if (part.kind === "formula") continue;
      const answer = await analysis.ask(part.sql);
      if (part.kind === "value") values[part.id] = valueText(part, answer);
      else {
        const rows = objectsOf(answer);
        figures[part.id] = { ...part, rows, table: markdownTable(tableTexts(part.columns, rows), "") };
      }
    }
    const pages = document.pages.map(({ path, markdown }) => [path, plain(fill(markdown, (id) => values[id] ?? ""))]);
    async function chart(id) {
      const svg = await drawSvg(withData(figures[id].spec, figures[id].rows), id);
      return [...svg.matchAll(/>([^<>]+)<\/(?:text|tspan|title)>/g)].map(([, text]) => text);
    }
    return { ...Object.fromEntries(pages), figures, chart };
  });
}

export const read = (rows, settings) => readStudy(studyWith({ "runs.csv": csvFormat(rows) }, settings));

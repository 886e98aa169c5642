import type { Row } from "../../../loaders/database.js";
import { faint, ink, muted, palette, paper } from "../colors.js";
import type { Spec } from "../figure.js";
import { fontFamily } from "./font.js";

const guide = { labelColor: ink, labelFontSize: 11, titleColor: muted, titleFontSize: 12, titleFontWeight: "normal" };

const config = {
  font: fontFamily,
  background: paper,
  view: { stroke: null, continuousWidth: 420, continuousHeight: 260 },
  mark: { color: palette[0] },
  text: { color: ink, fontSize: 12 },
  range: { category: palette },
  axis: { ...guide, domainColor: muted, tickColor: muted, gridColor: faint, labelLimit: 440, titlePadding: 8 },
  legend: { ...guide, labelLimit: 440 },
  header: { ...guide, labelLimit: 440 },
  title: { color: ink },
};

/** XML has no way to write most control characters, nor a Vega expression the separators of lines. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029\uFFFE\uFFFF]/gu, " ");

/** A row is copied only if it has to change, since a figure can have many thousands. */
function printableRow(row: Row): Row {
  if (Object.values(row).every((cell) => typeof cell !== "string" || printable(cell) === cell)) return row;
  return Object.fromEntries(
    Object.entries(row).map(([name, cell]) => [name, typeof cell === "string" ? printable(cell) : cell]),
  );
}

/** The whole Vega-Lite spec of a figure: its rows, and the report's look wherever it does not set its own. */
export function withData(spec: Spec, rows: Row[]): Spec {
  return {
    $schema: "https://vega.github.io/schema/vega-lite/v6.json",
    ...spec,
    config: { ...config, ...(spec.config as Spec | undefined) },
    data: { values: rows.map(printableRow) },
  };
}

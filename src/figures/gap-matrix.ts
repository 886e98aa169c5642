// For a family of comparisons that is too large to list: each cell says how its row's mean differs from its column's.
import type { ResolvedScorer } from "../../data/model/scorer.js";
import type { Cell, Row } from "../../loaders/database.js";
import { faint, palette } from "./colors.js";
import { digitsFor, printExpression } from "./digits.js";
import { printable } from "./draw/theme.js";
import type { Context, Spec } from "./figure.js";
import { nameAxis, namesAboveIf } from "./shapes/names.js";
import { mostDrawn } from "./shapes/order.js";
import { intervalAndTasksText } from "./tooltip.js";
import { formatNumber, gapFormat } from "./wording.js";

/** The sides of these pairs in the leaderboard's order, with pools last. */
function sidesOf(rows: Row[]): string[] {
  const positions = new Map<string, Cell | undefined>();
  for (const { a, b, a_position, b_position } of rows) positions.set(String(a), a_position).set(String(b), b_position);
  const position = (name: string): number => Number(positions.get(name) ?? Number.MAX_SAFE_INTEGER);
  return [...positions.keys()].sort((a, b) => position(a) - position(b));
}

export function matrixSentence({ layout }: Context, rows: Row[]): string {
  const numbering = " The chart's rows are in the leaderboard's order, and a column is the row with that number.";
  if (sidesOf(rows).length <= mostDrawn) return numbering;
  const compared = new Set<string>();
  for (const [a, b] of layout.pairs) compared.add(a).add(b);
  return `${numbering} It shows only the first ${mostDrawn} of the ${formatNumber(compared.size, ",d")} that are compared.`;
}

export function gapMatrix(scorer: ResolvedScorer, rows: Row[], narrow: boolean): Spec {
  const sides = sidesOf(rows).slice(0, mostDrawn).map(printable);
  const labels = sides.map((name, index) => `${index + 1}. ${name}`);
  const numbers = sides.map((_, index) => index + 1);
  const { y, room, height } = nameAxis(labels, { step: 15, gap: 0.1, namesAbove: namesAboveIf(narrow) });
  const step = Math.min(18, Math.floor(room / sides.length));
  const drawn = rows.filter(({ a, b }) => [a, b].every((name) => sides.includes(printable(String(name)))));
  const digits = digitsFor(gapFormat(scorer), drawn, { value: "difference", ends: ["low", "high"] });
  const print = (field: string): string => printExpression(field, digits);
  const results = ["row is higher", "row is lower", "not resolved"];
  return {
    width: sides.length * step,
    height,
    transform: [
      ...["a", "b"].map((side) => ({ calculate: `indexof(${JSON.stringify(sides)}, datum.${side})`, as: `_${side}` })),
      { filter: "datum._a >= 0 && datum._b >= 0" },
      { calculate: `${JSON.stringify(labels)}[min(datum._a, datum._b)]`, as: "_row" },
      { calculate: "max(datum._a, datum._b) + 1", as: "_column" },
      {
        calculate:
          "datum.verdict != 'resolved' ? 'not resolved' : (datum.difference > 0) == (datum._a < datum._b) ? 'row is higher' : 'row is lower'",
        as: "_result",
      },
      {
        calculate: `datum.a + ' − ' + datum.b + ': ' + ${print("difference")} + ${intervalAndTasksText(print)}`,
        as: "_description",
      },
    ],
    mark: "rect",
    encoding: {
      y: { field: "_row", ...y },
      x: {
        field: "_column",
        scale: { domain: numbers, paddingInner: 0.1 },
        axis: {
          title: null,
          orient: "top",
          domain: false,
          labelAngle: 0,
          values: numbers.filter((number) => step >= 15 || number % 5 === 0),
        },
      },
      color: {
        field: "_result",
        scale: { domain: results, range: [palette[0], palette[1], faint] },
        legend: { title: null, orient: "top" },
      },
      description: { field: "_description" },
    },
  };
}

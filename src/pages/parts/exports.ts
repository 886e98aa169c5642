import type { Row } from "../../../loaders/database.js";
import type { Column } from "../../figures/figure.js";
import { escapeLatex } from "../latex.js";
import { isNumeric, shownIn } from "./cells.js";

/** A table's head and rows as they are shown, each cell on one line. */
export interface TableTexts {
  lines: string[][];
  /** For each column. */
  areNumeric: boolean[];
}

const onOneLine = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, " ");

export function tableTexts(columns: Column[], rows: Row[]): TableTexts {
  const head = columns.map(({ label }) => onOneLine(label));
  const body = rows.map((row) => columns.map((column) => onOneLine(shownIn(row, column))));
  return { lines: [head, ...body], areNumeric: columns.map((column) => isNumeric(rows, column)) };
}

export const escapeMarkdown = (text: string): string => text.replace(/[\\`*_[\]<>|&~$!{}]/g, "\\$&");

export function markdownTable({ lines, areNumeric }: TableTexts, pinLine: string): string {
  const [head = [], ...body] = lines.map((line) => line.map(escapeMarkdown));
  const rule = areNumeric.map((numeric) => (numeric ? "--:" : "---"));
  return `${[head, rule, ...body].map((line) => `| ${line.join(" | ")} |\n`).join("")}\n${escapeMarkdown(pinLine)}\n`;
}

/** Needs the booktabs package. */
export function latexTable({ lines, areNumeric }: TableTexts, pinLine: string): string {
  const [head, ...body] = lines.map((line) => `${line.map(escapeLatex).join(" & ")} \\\\`);
  const alignment = areNumeric.map((numeric) => (numeric ? "r" : "l")).join("");
  const table = [
    `\\begin{tabular}{${alignment}}`,
    "\\toprule",
    head,
    "\\midrule",
    ...body,
    "\\bottomrule",
    "\\end{tabular}",
  ];
  return `% ${pinLine.replace(/\s+/g, " ")}\n${table.join("\n")}\n`;
}

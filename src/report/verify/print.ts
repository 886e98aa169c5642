import { plural } from "../../../data/model/plural.js";
import { listOf } from "../../figures/wording.js";
import { type Difference, otherLayout } from "./findings.js";
import type { Verdict } from "./verify.js";

const mostPrinted = 40;

/** A stranger's text must not drive the reviewer's terminal, or turn its lines around. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ");

function linesOf(differences: Difference[], ours: string): string[] {
  const lines = differences.slice(0, mostPrinted).flatMap(({ file, problem, where, figures, found, expected }) => {
    const details = { where, "report has": found, [ours]: expected, affects: listOf(figures) || undefined };
    const indented = Object.entries(details).flatMap(([label, text]) =>
      text === undefined ? [] : [`  ${`${label}:`.padEnd(12)}${text}`],
    );
    return [`${file}: ${problem}`, ...indented];
  });
  const more = differences.length - mostPrinted;
  return more > 0 ? [...lines, `and ${more} more; --json has them all`] : lines;
}

function unconfirmedLines({ unconfirmed }: Verdict): string[] {
  const laidOut = new Set(unconfirmed.filter(({ problem }) => problem === otherLayout).map(({ file }) => file));
  const rest = unconfirmed.filter(({ problem }) => problem !== otherLayout);
  return [
    ...linesOf(rest, "here"),
    ...(laidOut.size === 0
      ? []
      : [`the layout of ${listOf([...laidOut], 5)}, including a chart's axes and where its marks are drawn`]),
  ];
}

function conclusion({ ok, differences, unconfirmed, tools }: Verdict): string {
  const affected = [...new Set(differences.flatMap(({ figures }) => figures))];
  if (differences.length > 0)
    return `NOT verified: ${plural(differences.length, "difference")}${affected.length > 0 ? `, affecting ${listOf(affected)}` : ""}.`;
  if (unconfirmed.length === 0) return "Verified: nothing that was checked differs.";
  const count = `${plural(unconfirmed.length, "item")} of wording, queries or layout could not be confirmed`;
  return `${ok ? "Verified in part" : "NOT verified"}: each query gives the numbers shown, but ${count}. To settle that, verify with trialbook ${tools.trialbook} and its libraries.`;
}

export function printVerdict(verdict: Verdict): string {
  const { digest, checked, unchecked, differences } = verdict;
  const list = (heading: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : [heading, ...lines.map((line) => `  ${line}`), ""];
  const lines = [
    ...(digest === null ? [] : [`Digest ${digest}`, ""]),
    ...list("Checked:", checked),
    ...list("Not checked:", unchecked),
    ...list("Unconfirmed, since other versions may explain it, and so may an edit:", unconfirmedLines(verdict)),
    ...list("Differences:", linesOf(differences, "should be")),
    conclusion(verdict),
  ];
  return lines.map(printable).join("\n");
}

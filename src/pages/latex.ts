import { latexSymbols } from "./latex-symbols.js";

const replacements: Record<string, string> = {
  ...latexSymbols,
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "[": "{[}",
  "*": "{*}",
  "−": "$-$",
  "–": "--",
};

export function escapeLatex(text: string): string {
  return text.replace(
    /[^A-Za-z0-9 .,+-]/gu,
    (mark) => replacements[mark] ?? ("&%$#_{}".includes(mark) ? `\\${mark}` : mark),
  );
}

/** BibTeX counts braces even after a backslash, so they are written as commands. */
export function escapeBibtex(text: string): string {
  return escapeLatex(text).replaceAll("\\{", "\\textbraceleft{}").replaceAll("\\}", "\\textbraceright{}");
}

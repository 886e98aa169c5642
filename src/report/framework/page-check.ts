// Checks an author's page before Framework builds or serves it. Only the child processes import it.
import { type Config, normalizeConfig } from "@observablehq/framework/dist/config.js";
import { parseMarkdown } from "@observablehq/framework/dist/markdown.js";
import { messageOf } from "../../../data/model/error.js";
import { throwIfWriteError } from "../../../data/model/write-error.js";
import { pageOptions } from "./config.js";
import { type Cell, cellsIn } from "./page-cells.js";
import type { PageFault } from "./page-faults.js";
import { faultInFiles } from "./page-files.js";
import { faultInLibraries, type LibraryCheck } from "./page-libraries.js";

/** Mistakes are found in `source`, which Framework gets. Its lines are not the author's, so they are placed in `notebook`. */
export interface CheckedPage extends LibraryCheck {
  source: string;
}

export const configForChecking = (root: string): Config => normalizeConfig(pageOptions(root));

function faultInCells(config: Config, { path, notebook }: CheckedPage, cells: Cell[]): PageFault | undefined {
  const broken = cells.find(({ error }) => error);
  if (!broken?.error) return undefined;
  const written = cellsIn(config, path, notebook.text).filter(({ error }) => error);
  const { line, error, text } = written.find(({ text }) => text === broken.text) ?? written[0] ?? {};
  // An error at the end of the code is on its last line, and not on the fence after it.
  const within = Math.min(error?.line ?? 1, text?.trimEnd().split("\n").length ?? 1);
  return {
    kind: "syntax",
    place: { file: notebook.file, line: line && line + within - 1 },
    detail: broken.error.cause,
  };
}

/** The first mistake that would stop Framework from building the page, or the page from working. */
export async function faultInPage(config: Config, checked: CheckedPage): Promise<PageFault | undefined> {
  const { path, source, notebook } = checked;
  try {
    const page = parseMarkdown(source, { ...config, path });
    const cells = cellsIn(config, path, source);
    const fault = faultInCells(config, checked, cells) ?? (await faultInFiles(config, path, page, notebook));
    const libraryFault = await faultInLibraries(config, checked, cells);
    // Framework cannot show a page with a fault in its libraries, whatever else is wrong with it.
    return libraryFault ? { ...(fault ?? libraryFault), stopsPage: true } : fault;
  } catch (error) {
    throwIfWriteError(error);
    const detail = messageOf(error).replaceAll(config.root, "pages");
    return { kind: "other", place: { file: notebook.file }, detail, stopsPage: true };
  }
}

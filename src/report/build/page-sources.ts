import type { Notebook } from "../../pages/document.js";
import { linkedNames } from "../../pages/notebook/file-links.js";
import { pathOf } from "../../pages/notebook/path.js";
import { readProse } from "../../pages/notebook/prose.js";
import type { Bibliographies } from "./bibliography.js";

/** Adds what a page takes from other files, so that `verify` can write the page again without the study. */
export async function withSources(
  notebook: Notebook,
  bibliographies: Bibliographies,
  assetNames: string[],
): Promise<Notebook> {
  const prose = readProse(notebook);
  const references = await bibliographies.citedIn(notebook, prose);
  const linkedFiles = linkedNames(prose, pathOf(notebook)).filter((name) => assetNames.includes(name));
  return { ...notebook, ...(references && { references }), ...(linkedFiles.length > 0 && { linkedFiles }) };
}

import type { Notebook } from "../document.js";

/** The path of an author's page in the report, without an extension. */
export function pathOf({ file }: Notebook): string {
  return file.replace(/^pages\/|\.md$/g, "");
}

// Finds the libraries that a page uses and a report cannot have. Only the child processes import it.
import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import type { Config } from "@observablehq/framework/dist/config.js";
import { findModule, getModuleInfo } from "@observablehq/framework/dist/javascript/module.js";
import { getImplicitFileImports, getImplicitInputImports } from "@observablehq/framework/dist/libraries.js";
import type { Code } from "@observablehq/framework/dist/markdown.js";
import { resolveNpmImport } from "@observablehq/framework/dist/npm.js";
import { resolvePath } from "@observablehq/framework/dist/path.js";
import type { Notebook } from "../../pages/document.js";
import { libraryImportedAs } from "../format/library-names.js";
import { importableLibraries, libraries, libraryPath, sqlLibrary } from "./libraries.js";
import { type Cell, cellsIn } from "./page-cells.js";
import type { PageFault } from "./page-faults.js";

export interface LibraryCheck {
  /** It starts with a slash. */
  path: string;
  notebook: Notebook;
  /** False under `publish.live_sql: false`. */
  withSqlEngine: boolean;
}

/** A library that some code needs, and the word in the code that asks for it. */
interface Use {
  specifier: string;
  word: string;
}

const imported = (specifier: string): Use => ({ specifier, word: specifier });

function usesOfMethod(method: string, code: string): Use[] {
  // Framework takes every .db file for SQLite's, but it may be DuckDB's.
  if (method === "sqlite" && !/\.sqlite\s*\(/.test(code)) return [];
  return Array.from(getImplicitFileImports([method]), (specifier) => ({ specifier, word: `.${method}()` }));
}

function usesInCell({ node, mode }: Code, declared: Set<string>): Use[] {
  const builtIns = node.references.map(({ name }) => name).filter((name) => !declared.has(name));
  const needsReact = mode === "jsx" || builtIns.some((name) => /^React(DOM)?$/.test(name));
  return [
    ...(needsReact ? [{ specifier: "npm:react", word: "React" }] : []),
    ...node.imports.flatMap(({ name, type }) => (type === "local" ? [] : imported(name))),
    ...builtIns.flatMap((word) => Array.from(getImplicitInputImports([word]), (specifier) => ({ specifier, word }))),
    ...node.files.flatMap(({ method = "" }) => usesOfMethod(method, node.input)),
  ];
}

async function refusalOf(
  root: string,
  { specifier, word }: Use,
  check: LibraryCheck,
): Promise<Omit<PageFault, "place"> | null> {
  const name = libraryImportedAs(specifier);
  if (name === `npm:${sqlLibrary}` && !check.withSqlEngine) return { kind: "no SQL engine", detail: word };
  if (libraries().has(specifier)) return { kind: "bare import", detail: specifier };
  if (!name || !importableLibraries().includes(name)) return { kind: "library", detail: word };
  if (!name.startsWith("npm:")) return null;
  const packageName = name.slice("npm:".length);
  const path = await resolveNpmImport(root, specifier.slice("npm:".length)).catch(() => null);
  return path === libraryPath(packageName) ? null : { kind: "library version", detail: specifier };
}

/** How many lines of some code come before the first that has the word. */
function linesBefore(code: string, word: string): number {
  const pattern = new RegExp(word.replace(/\(\)$/, "(").replace(/\W/g, "\\$&").replace(/^\w+$/, "\\b$&\\b"));
  return code.slice(0, pattern.exec(code)?.index ?? 0).split("\n").length - 1;
}

async function faultInModules(root: string, modules: Set<string>, check: LibraryCheck): Promise<PageFault | undefined> {
  for (const path of modules) {
    const [module, info] = [findModule(root, path), getModuleInfo(root, path)];
    if (!module || !info) continue;
    const imports = [...info.globalStaticImports, ...info.globalDynamicImports].map(imported);
    const code = await readFile(join(root, module.path), "utf8");
    for (const use of [...imports, ...[...info.fileMethods].flatMap((method) => usesOfMethod(method, code))]) {
      const refusal = await refusalOf(root, use, check);
      if (!refusal) continue;
      const line = 1 + linesBefore(code, use.word);
      return { ...refusal, place: { file: posix.join("pages", module.path), line } };
    }
    for (const name of [...info.localStaticImports, ...info.localDynamicImports]) modules.add(resolvePath(path, name));
  }
  return undefined;
}

function lineInNotebook(
  config: Config,
  { path, notebook }: LibraryCheck,
  cell: Cell,
  word: string,
): number | undefined {
  const written = cellsIn(config, path, notebook.text).find(({ text }) => text === cell.text);
  if (written) return written.line + linesBefore(written.text, word);
  // The one cell that no author wrote loads the tables of the front matter.
  return notebook.text.split("\n").findIndex((line) => line.startsWith("sql:")) + 1 || undefined;
}

/** The first such library in the cells that Framework gets, or in the modules that they import. */
export async function faultInLibraries(
  config: Config,
  check: LibraryCheck,
  cells: Cell[],
): Promise<PageFault | undefined> {
  const nodes = cells.flatMap(({ code }) => code?.node ?? []);
  const declared = new Set(nodes.flatMap(({ declarations }) => declarations ?? []).map(({ name }) => name));
  for (const cell of cells) {
    for (const use of cell.code ? usesInCell(cell.code, declared) : []) {
      const refusal = await refusalOf(config.root, use, check);
      if (refusal)
        return {
          ...refusal,
          place: { file: check.notebook.file, line: lineInNotebook(config, check, cell, use.word) },
        };
    }
  }
  const modules = nodes.flatMap(({ imports }) => imports).filter(({ type }) => type === "local");
  return faultInModules(config.root, new Set(modules.map(({ name }) => resolvePath(check.path, name))), check);
}

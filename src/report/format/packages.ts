import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { packageRoot } from "../../../data/model/package.js";
import { byCodeUnit } from "../../../data/model/pin.js";

/** The version of each package by its name. One that is installed in several versions has them all, joined by ", ". */
export type Packages = Record<string, string>;

export interface InstalledPackage {
  folder: string;
  version: string;
  dependencies: string[];
}

function readPackage(folder: string): InstalledPackage {
  const { version, dependencies = {} } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return { folder, version, dependencies: Object.keys(dependencies) };
}

/** Some packages do not export their package.json, so it is looked for where Node would look from `dependent`. */
export function installed(name: string, dependent = packageRoot): InstalledPackage {
  const places = createRequire(join(realpathSync(dependent), "package.json")).resolve.paths(name) ?? [];
  const folder = places.map((modules) => join(modules, name)).find((path) => existsSync(join(path, "package.json")));
  if (!folder) throw new Error(`${name} is not installed`);
  return readPackage(folder);
}

/** These change no byte of a report, and neither does what only they depend on. */
const withoutEffect = new Set(
  [
    // They run trials, download files or serve pages.
    "chokidar dockerode send undici",
    // They are for command lines and type declarations.
    "commander argparse command-line-args command-line-usage yargs rw iconv-lite vega-typings fastest-levenshtein",
    // Framework's commands for creating, previewing and deploying a site.
    "@clack/prompts ci-info cross-spawn fast-array-diff is-docker is-wsl open picocolors pkg-dir tsx untildify wrap-ansi ws",
    // They list files and unpack archives, whose contents are pinned.
    "glob graceful-fs tinyglobby picomatch jszip tar tar-stream yauzl",
    // They export a finished report for a paper.
    "fflate pdfkit svg-to-pdfkit",
  ].flatMap((names) => names.split(" ")),
);

/** Of these packages' dependencies only the listed ones count: the rest fetch, lay out, log or find files. */
const onlyDependencies: Record<string, string[]> = {
  "@citation-js/core": ["@citation-js/date", "@citation-js/name"],
  jsdom: ["parse5"],
  "gray-matter": ["js-yaml"],
  "@rollup/plugin-commonjs": [],
  "@rollup/plugin-json": [],
  "@rollup/plugin-node-resolve": [],
  "rollup-plugin-esbuild": [],
};

/**
 * Every package that decides a report's bytes, whether trialbook depends on it directly or not. Optional dependencies
 * are left out: they are one platform's binaries, in the version of the package that has them.
 */
export function currentPackages(): Packages {
  const versions = new Map<string, Set<string>>();
  const visited = new Set<string>();
  const visit = (names: string[], dependent: string): void => {
    for (const name of names.filter((name) => !withoutEffect.has(name) && !name.startsWith("@types/"))) {
      const { folder, version, dependencies } = installed(name, dependent);
      if (visited.has(folder)) continue;
      visited.add(folder);
      versions.set(name, (versions.get(name) ?? new Set<string>()).add(version));
      const counted = dependencies.filter((dependency) => onlyDependencies[name]?.includes(dependency) ?? true);
      visit(counted, folder);
    }
  };
  visit(readPackage(packageRoot).dependencies, packageRoot);
  const sorted = [...versions].sort(([a], [b]) => byCodeUnit(a, b));
  return Object.fromEntries(sorted.map(([name, found]) => [name, [...found].sort(byCodeUnit).join(", ")]));
}

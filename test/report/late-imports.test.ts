import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { root } from "../support/files.js";

function loadsDuckDb(file: string): boolean {
  const script = `await import(${JSON.stringify(pathToFileURL(join(root, "dist/src/report/build", file)))});
    const { cache } = (await import("node:module")).createRequire(${JSON.stringify(join(root, "package.json"))});
    console.log(Object.keys(cache).some((path) => path.includes("@duckdb")));`;
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" }));
}

test("a build loads DuckDB only once it has found the last report out of date", () => {
  expect(["build.js", "assemble.js"].map(loadsDuckDb)).toEqual([false, true]);
});

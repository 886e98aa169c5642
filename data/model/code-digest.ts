import { readFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { packageRoot } from "./package.js";
import { pinOf, sha256 } from "./pin.js";

let digest: string | undefined;

/**
 * Identifies the code that is running. Two commits can share a version number, so caches and reports go by this. The
 * bundled clients are other projects' code, and change no table or report.
 */
export function codeDigest(): string {
  digest ??= pinOf(
    globSync(["dist/**/*.js", "src/pages/root/**"], { cwd: packageRoot, ignore: "dist/runner/bundled/**" })
      .sort()
      .map((file) => [file, sha256(readFileSync(join(packageRoot, file)))]),
  );
  return digest;
}

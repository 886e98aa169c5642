import { createHash } from "node:crypto";
import { readdir, readlink, stat } from "node:fs/promises";
import { join } from "node:path";
import { pathFrom } from "../data/model/paths.js";
import { byCodeUnit, pinOf, sha256OfFile } from "../data/model/pin.js";
import type { InputFile } from "./importer.js";

async function* digests(workspace: InputFile): AsyncIterable<[name: string, digest: string]> {
  const { path } = workspace;
  if ((await stat(path)).isFile()) {
    const zip = await (await import("./zip.js")).Zip.open(workspace);
    try {
      for (const name of zip.names) {
        const hash = createHash("sha256");
        for await (const chunk of zip.read(name)) hash.update(chunk);
        yield [name, hash.digest("hex")];
      }
    } finally {
      zip.close();
    }
    return;
  }
  for (const entry of await readdir(path, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name);
    const name = pathFrom(path, file);
    if (entry.isSymbolicLink()) yield [name, `link:${await readlink(file)}`];
    else if (entry.isFile()) yield [name, await sha256OfFile(file)];
  }
}

/** Covers the names and contents of a folder's or a zip's files, so zipping a folder, or zipping it anew, keeps it. */
export async function workspaceDigest(workspace: InputFile): Promise<string> {
  const files: [string, string][] = [];
  for await (const file of digests(workspace)) files.push(file);
  return pinOf(files.sort(([a], [b]) => byCodeUnit(a, b)));
}

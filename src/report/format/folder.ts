import { mkdirSync, writeFileSync } from "node:fs";
import { mkdir, open, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { glob } from "tinyglobby";
import { byCodeUnit } from "../../../data/model/pin.js";
import { failedToWrite } from "../../../data/model/write-error.js";

export const manifestFile = "manifest.json";

/** The name of the folder inside a report where a build keeps the files that it is swapping. */
export const stagingFolderName = /^\.trialbook-[A-Za-z0-9]{6}$/;

export function writeFiles(folder: string, files: Iterable<[string, string | Uint8Array]>): void {
  for (const [path, content] of files) {
    const target = join(folder, path);
    try {
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, content);
    } catch (error) {
      failedToWrite(target)(error);
    }
  }
}

/** Reads and writes each file, since a plain copy would keep the mode of a source that is read-only. */
export async function copyFiles(folder: string, files: Iterable<[path: string, source: string]>): Promise<void> {
  for (const [path, source] of files) {
    const target = join(folder, path);
    const input = await open(source);
    await mkdir(dirname(target), { recursive: true })
      .then(() => writeFile(target, input.createReadStream()))
      .catch(failedToWrite(target))
      .finally(() => input.close());
  }
}

/** Every file under a folder, but for hidden ones outside `raw/`, with forward slashes and in code-unit order. */
export async function filesIn(folder: string): Promise<string[]> {
  const found = [await glob("**", { cwd: folder }), await glob("raw/**", { cwd: folder, dot: true })];
  return [...new Set(found.flat())].sort(byCodeUnit);
}

export const prettyJson = (value: unknown): string => `${JSON.stringify(value, null, 1)}\n`;

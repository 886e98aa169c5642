import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { copyFiles, filesIn, manifestFile } from "../format/folder.js";

type Move = [from: string, to: string];

/** The files of the report in a folder. Anything else there is the user's, such as `.git` or `CNAME`. */
export async function listedFiles(folder: string): Promise<string[]> {
  if (!existsSync(join(folder, manifestFile))) return [];
  // Imported late, because loading its schema takes the swap's process longer than the rest of its work.
  const { readManifest } = await import("../format/manifest.js");
  return readManifest(folder).then(
    ({ manifest }) => [manifestFile, ...Object.keys(manifest.files)],
    () => [],
  );
}

export function moveFile(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
}

function moveAllOrNone(moves: Move[]): void {
  const done: Move[] = [];
  try {
    for (const [from, to] of moves) {
      moveFile(from, to);
      done.push([from, to]);
    }
  } catch (error) {
    for (const [from, to] of done.reverse()) renameSync(to, from);
    throw error;
  }
}

function removeIfEmpty(out: string, folder: string): void {
  const path = join(out, folder);
  if (folder === ".") return;
  if (existsSync(path) && statSync(path).isDirectory() && readdirSync(path).length === 0) rmdirSync(path);
  removeIfEmpty(out, posix.dirname(folder));
}

/** Removes those of the files' folders that have nothing in them. */
export function removeEmptyFolders(out: string, files: string[]): void {
  for (const folder of new Set(files.map((file) => posix.dirname(file)))) removeIfEmpty(out, folder);
}

async function stage(finished: string, staged: string): Promise<void> {
  try {
    renameSync(finished, staged);
  } catch {
    // A rename cannot cross file systems.
    const files = await filesIn(finished);
    await copyFiles(
      staged,
      files.map((file) => [file, join(finished, file)]),
    );
  }
}

/**
 * Replaces the report in `out`, file by file. The folder itself stays, since it may be a mount point, a Git work tree
 * or the shell's working folder. The whole new report is in `out/.trialbook-XXXXXX/new` before any old file moves to
 * `old` beside it, so the swap can be finished from any step.
 */
export async function swapReport(finished: string, out: string): Promise<void> {
  mkdirSync(out, { recursive: true });
  const staging = mkdtempSync(join(out, ".trialbook-"));
  let reportFiles: string[] = [];
  try {
    await stage(finished, join(staging, "new"));
    const newFiles = await filesIn(join(staging, "new"));
    reportFiles = [...(await listedFiles(out)), ...newFiles];
    const replaced = new Set(reportFiles);
    const oldFiles = (await filesIn(out)).filter((file) => replaced.has(file));
    moveAllOrNone([
      ...oldFiles.map((file): Move => [join(out, file), join(staging, "old", file)]),
      ...newFiles.map((file): Move => [join(staging, "new", file), join(out, file)]),
    ]);
  } finally {
    removeEmptyFolders(out, reportFiles);
    rmSync(staging, { recursive: true, force: true });
  }
}

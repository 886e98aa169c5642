import { existsSync } from "node:fs";
import { lstat, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { checkFormat, InputError } from "../../../data/model/error.js";
import { isPlainPath } from "../../../data/model/paths.js";
import { describeFile, sha256 } from "../../../data/model/pin.js";
import { tablesFormat } from "../../../data/model/tables.js";
import { filesIn, manifestFile } from "./folder.js";

export const manifestFormat = 1;
export { manifestFile };

const fileSchema = z.object({ sha256: z.string(), bytes: z.number() });

const partSchema = z.object({
  pin: z.string(),
  pages: z.array(z.string()),
  /** The pins of the tasks, scorers, criteria and configurations behind it. */
  rests_on: z.record(z.string(), z.string()),
});

const manifestSchema = z.object({
  format: z.int().positive(),
  tables_format: z.int().positive(),
  title: z.string(),
  tools: z.record(z.string(), z.string()),
  sources: z.array(z.object({ source: z.string(), role: z.string(), sha256: z.string() })),
  figures: z.record(z.string(), partSchema),
  values: z.record(z.string(), partSchema.extend({ shown: z.string() })),
  /** The version of every package that decides the report's bytes. A report of 0.1.0 has none. */
  packages: z.record(z.string(), z.string()).optional(),
  /** Every file of the report but the manifest, which may come from anyone. */
  files: z.record(z.string().refine(isPlainPath, "A path leads outside the report"), fileSchema),
});
export type Manifest = z.infer<typeof manifestSchema>;

export async function describeFiles(folder: string): Promise<Manifest["files"]> {
  const files: [string, Manifest["files"][string]][] = [];
  for (const path of await filesIn(folder))
    if (path !== manifestFile) files.push([path, await describeFile(join(folder, path))]);
  return Object.fromEntries(files);
}

/** The files by which a folder is known to be a report. */
export const reportMarks = [manifestFile, "plan.json", "document.json"];

export function isReport(folder: string): boolean {
  return reportMarks.every((file) => existsSync(join(folder, file)));
}

/** A file of a report that does not have the form it should. */
export class Malformed extends InputError {
  constructor(
    readonly file: string,
    readonly problem: string,
  ) {
    super({ file }, problem, "The report is damaged or was edited: get it again.");
  }
}

export async function readJson<T extends z.ZodType>(folder: string, file: string, schema: T): Promise<z.output<T>> {
  let value: unknown;
  try {
    // Reading a pipe or a device would never end.
    if (!(await lstat(join(folder, file))).isFile()) throw new Error();
    value = JSON.parse(await readFile(join(folder, file), "utf8"));
  } catch {
    throw new Malformed(file, "this is missing, or is not JSON.");
  }
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new Malformed(
    file,
    `this does not have the right form: ${z.prettifyError(result.error).split("\n").slice(0, 2).join("")}`,
  );
}

/** A report's manifest and its digest, which is the one that an author cites. */
export async function readManifest(folder: string): Promise<{ manifest: Manifest; digest: string }> {
  const formats = await readJson(
    folder,
    manifestFile,
    z.object({ format: z.number(), tables_format: z.number().default(0) }),
  );
  checkFormat({ file: manifestFile }, "this report", formats.format, manifestFormat);
  checkFormat({ file: manifestFile }, "the data of this report", formats.tables_format, tablesFormat);
  const manifest = await readJson(folder, manifestFile, manifestSchema);
  return { manifest, digest: sha256(await readFile(join(folder, manifestFile))) };
}

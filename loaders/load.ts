import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { codeDigest } from "../data/model/code-digest.js";
import { pinOf, sha256 } from "../data/model/pin.js";
import { type Plan, planSchema } from "../data/model/plan.js";
import { digitsOf } from "../data/model/report-settings.js";
import type { ResolvedScorer } from "../data/model/scorer.js";
import type { Study } from "../data/model/study.js";
import { failedToWrite } from "../data/model/write-error.js";
import type { InferredPlan } from "./assemble/assemble.js";
import { findTables, keepTables } from "./cache.js";
import { isTableFormat } from "./inputs.js";
import { findInputs, type LoadInputs } from "./load-inputs.js";
import type { Loading } from "./loading.js";
import type { ScoringStep, UnscoredTables } from "./scoring-step.js";
import { publishedLoader } from "./scripts/published.js";
import { importedFilesIn } from "./transcripts/files.js";

export interface Loaded {
  /** Holds `NAME.parquet` for each base table. It is in the cache: read it, and do not change it. */
  folder: string;
  /** Changes whenever the tables may have. The plan's questions are not in it. */
  key: string;
  plan: Plan;
  inputs: LoadInputs;
  /**
   * Parquet files with the columns of `transcripts`, which hold the imported ones in order. No trial is in two. Empty
   * unless the load read them.
   */
  importedTranscripts: string[];
  /** Whether a source is of a kind that holds transcripts, read or not. */
  sourcesHaveTranscripts: boolean;
}

export interface LoadOptions {
  /** Reads the sources' transcripts, even if nothing in the study uses them. */
  transcripts?: boolean | undefined;
  /** Called as soon as it is known that the tables have to be made. */
  onMiss?: (() => void) | undefined;
}

/** What is kept beside the tables. */
interface Summary extends InferredPlan {
  sourcesHaveTranscripts: boolean;
  warnings: string[];
  guesses: string[];
}

function keyOf({ settings }: Study, { files, runs, tasks, ...located }: LoadInputs): string {
  const { sources, clusters, run, models, scorers, failures } = settings;
  return pinOf({
    code: codeDigest(),
    // As plain JSON, because the order of factors and scorers counts.
    settings: sha256(JSON.stringify([sources, settings.tasks, clusters, run, models, scorers, failures])),
    // A judge's reasoning is left out where texts are withheld.
    withhold:
      settings.publish.withhold.length > 0 &&
      (failures !== undefined || Object.values(scorers).some(({ judge }) => judge)),
    files: files.map(({ name, role, format, sha256 }) => [name, role, format, sha256]),
    // Which of a zip's members are read depends on the files beside it.
    read: located.sources.map((inputs) => inputs.map(({ name }) => name)),
    // A log that does not name its agent is named after the study.
    title: located.sources.flat().some(({ format }) => !isTableFormat(format)) && settings.title,
    headline: settings.headline.scorer ?? null,
    runs,
    transcripts: located.transcriptFiles?.map(({ name }) => name),
    workspaces: tasks.map(({ task, workspace, harbor }) =>
      harbor ? [task, harbor.digest] : (workspace?.digest ?? null),
    ),
  });
}

async function build(study: Study, scoring: ScoringStep, inputs: LoadInputs, key: string): Promise<string> {
  // Imported late, so that a cached study does not wait for DuckDB.
  const [{ withLeastMemory }, { assemble }] = await Promise.all([
    import("./loading.js"),
    import("./assemble/assemble.js"),
  ]);
  const fileBytes = inputs.files.reduce((sum, { bytes }) => sum + bytes, 0);
  return withLeastMemory(study, fileBytes, async (loading) => {
    const folder = join(loading.scratch, "tables");
    await mkdir(folder);
    const inferred = await assemble(loading, scoring, inputs, folder);
    const summary: Summary = { ...inferred, warnings: [...loading.warnings], guesses: loading.guesses };
    const summaryFile = join(folder, "summary.json");
    await writeFile(summaryFile, JSON.stringify(summary)).catch(failedToWrite(summaryFile));
    return keepTables(study, key, folder);
  });
}

/** Turns a study's raw runs into the base tables, or finds them in the cache. Prints the same warnings either way. */
export async function loadTables(
  study: Study,
  scoring: ScoringStep,
  { transcripts, onMiss }: LoadOptions = {},
): Promise<Loaded> {
  const inputs = await findInputs(study, scoring, transcripts);
  for (const sentence of inputs.filesNotRead) study.log.warn(sentence);
  const key = keyOf(study, inputs);
  const cached = await findTables(study, key);
  if (!cached) onMiss?.();
  const folder = cached ?? (await build(study, scoring, inputs, key));
  const { scorers, claims, average, warnings, guesses, sourcesHaveTranscripts }: Summary = JSON.parse(
    await readFile(join(folder, "summary.json"), "utf8"),
  );
  if (average && study.settings.average === undefined) {
    guesses.push(
      `Means give equal weight to each ${average.by}, as the logs' own figures do. For the mean over tasks, set \`average: tasks\`.`,
    );
  }
  for (const guess of guesses) study.log.info(guess);
  for (const warning of warnings) study.log.warn(warning);
  const notes = [...study.guesses, ...guesses, ...warnings];
  const loaders = await Promise.all(inputs.loaders.map((loader) => publishedLoader(study, loader)));
  const plan = planSchema.parse({
    ...(average && { average }),
    ...study.settings,
    scorers: scorers.map((scorer) => {
      const digits = digitsOf(study.settings.report, scorer.name);
      return digits === undefined ? scorer : { ...scorer, digits };
    }),
    claims: [...study.settings.claims, ...claims],
    ...(loaders.length > 0 && { loaders }),
    ...(inputs.skippedTasks.length > 0 && { skipped_tasks: inputs.skippedTasks }),
    notes,
  });
  if (inputs.filesNotRead.length > 0) plan.files_not_read = inputs.filesNotRead;
  return { folder, key, plan, inputs, sourcesHaveTranscripts, importedTranscripts: await importedFilesIn(folder) };
}

/** Runs `work` on the study's trials before its scorers are applied, in an open database. No table is written. */
export async function withUnscoredTables<T>(
  study: Study,
  scoring: ScoringStep,
  work: (loading: Loading, tables: UnscoredTables, scorers: ResolvedScorer[]) => Promise<T>,
): Promise<T> {
  const inputs = await findInputs(study, scoring);
  for (const sentence of inputs.filesNotRead) study.log.warn(sentence);
  const [{ withLoading }, { assembleUnscored }] = await Promise.all([
    import("./loading.js"),
    import("./assemble/assemble.js"),
  ]);
  return withLoading(study, async (loading) => {
    const { tables, scorers } = await assembleUnscored(loading, inputs);
    for (const guess of loading.guesses) study.log.info(guess);
    for (const warning of loading.warnings) study.log.warn(warning);
    return work(loading, tables, scorers);
  });
}

import type { Claim, GroupAverage } from "../../data/model/questions.js";
import { judgesOf, type ResolvedScorer, type Scorer, scaleOf } from "../../data/model/scorer.js";
import type { LoadInputs } from "../load-inputs.js";
import type { Loading } from "../loading.js";
import type { ScoringStep, UnscoredTables } from "../scoring-step.js";
import { type AssembledTranscripts, assembleTranscripts } from "../transcripts/assemble.js";
import { moveImportedFiles } from "../transcripts/files.js";
import { type AssembledAttributes, assembleAttributes } from "./attributes.js";
import { assembleConfigurations, claimsAfterRenaming } from "./configurations.js";
import { assembleGrades } from "./grades.js";
import { assembleLabels } from "./labels.js";
import { readSources } from "./read-sources.js";
import { assembleRecorded, recordedVerdicts, type ScoreGroup } from "./recorded.js";
import type { BaseRelation, OrderedRows } from "./relations.js";
import { resolveScorers } from "./scorers.js";
import { combineSources } from "./source-rows.js";
import { assembleSources } from "./sources.js";
import { checkSummaryRows } from "./summaries.js";
import { storeListedTasks } from "./task-list.js";
import { assembleTasks } from "./tasks.js";
import { assembleTrials } from "./trials.js";
import { usableAverage } from "./weights.js";
import { writeTables } from "./write.js";

/** What the sources add to the study's plan. */
export interface InferredPlan {
  scorers: ResolvedScorer[];
  claims: Claim[];
  average: GroupAverage | undefined;
}

interface UnscoredStudy extends InferredPlan, AssembledAttributes {
  tables: UnscoredTables;
  transcripts: AssembledTranscripts;
  factors: BaseRelation<"factors">;
  orderedTrials: OrderedRows;
  /** The study's scorers, and then the others that the sources have. */
  scorerSettings: Map<string, Scorer>;
  scoreGroups: ScoreGroup[];
}

/** Reads, checks and joins the sources. */
export async function assembleUnscored(loading: Loading, inputs: LoadInputs): Promise<UnscoredStudy> {
  const { mapped, metadata, spool } = await readSources(loading, inputs);

  loading.study.log.progress("Checking the trials");
  const sources = await combineSources(loading, mapped);
  const listedTasks = await storeListedTasks(loading, inputs);
  const { tasks, tasksInRows } = await assembleTasks(loading, sources, listedTasks);
  await checkSummaryRows(loading, mapped, tasks);
  const labels = await assembleLabels(loading, mapped, tasks, inputs);
  const average = await usableAverage(loading, metadata.average, { tasks, labels });
  const { configurations, factors, renamed } = await assembleConfigurations(loading, sources, metadata.configurations);
  const claims = claimsAfterRenaming(loading, metadata.claims, renamed);
  const assembled = await assembleTrials(loading, sources, { tasks, tasksInRows, listedTasks, configurations });
  const { trials, rowTrials, orderedTrials } = assembled;
  const transcripts = await assembleTranscripts(loading, inputs, { spool, sources, rowTrials });
  const attributes = await assembleAttributes(loading, sources, assembled);

  const gradeColumns = mapped.flatMap(({ grades }) => grades);
  const { recorded, scoreGroups } = await assembleRecorded(loading, gradeColumns, assembled);
  const scorerSettings = await resolveScorers(loading, mapped, { recorded, scoreGroups }, metadata.scorers);
  const verdicts = await recordedVerdicts(loading, { recorded, scoreGroups });
  // They are most of what a large load holds, and all that is needed of them has been copied.
  for (const table of loading.cellTables.splice(0)) await loading.db.run(`drop table ${table}`);
  const { models } = loading.study.settings;
  const scorers = [...scorerSettings].map(([name, scorer]) => scaleOf(name, scorer, judgesOf(scorer, models)));

  const tables = { tasks, labels, configurations, trials, transcripts: transcripts.stored, recorded, verdicts };
  return {
    tables,
    transcripts,
    factors,
    orderedTrials,
    scorerSettings,
    scoreGroups,
    scorers,
    claims,
    average,
    ...attributes,
  };
}

/** Makes the base tables, and writes them to `folder`. */
export async function assemble(
  loading: Loading,
  scoring: ScoringStep,
  inputs: LoadInputs,
  folder: string,
): Promise<InferredPlan & { sourcesHaveTranscripts: boolean }> {
  const unscored = await assembleUnscored(loading, inputs);
  const { tables, factors, attributes, orderedTrials, scorerSettings, scoreGroups, scorers, claims, average } =
    unscored;
  const computed = await scoring.score(loading, tables, scorers);

  loading.study.log.progress("Writing the tables");
  const { grades, pins } = await assembleGrades(loading, {
    tables,
    computed,
    scorerSettings,
    scoreGroups,
    inputs,
  });
  const sources = await assembleSources(loading, inputs);
  const { tasks, labels, configurations } = tables;
  const { importedFiles, sourcesHaveTranscripts, baseTables: transcriptTables } = unscored.transcripts;
  const { verdicts, criteria, reviews } = computed;
  const failures = unscored.importedFailures ?? computed.failures;
  await writeTables(loading, folder, {
    ...{ tasks, labels, configurations, factors, trials: orderedTrials, attributes, ...transcriptTables },
    ...{ grades, verdicts, criteria, pinned_texts: computed.texts, pins, failures, reviews, sources },
  });
  await moveImportedFiles(importedFiles, folder);
  return { scorers: computed.scorers, claims, average, sourcesHaveTranscripts };
}

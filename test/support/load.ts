import { join } from "node:path";
import { text } from "node:stream/consumers";
import { stringify } from "yaml";
import { baseTableNames } from "../../data/model/tables.js";
import { loadStudy } from "../../grading/load.js";
import { Database, literal } from "../../loaders/database.js";
import { openStudy } from "../../loaders/open-study.js";
import { namesTranscripts } from "../../loaders/transcripts/wanted.js";
import { namesReport } from "../../src/report/format/opened.js";
import { query as answerQuery, asJson, inputsOf, inputsOfReport } from "../../src/report/query.js";
import { quietLog } from "./cli.js";
import { folderWith } from "./files.js";

/** A study folder with these files and settings. Without `sources`, each file is one. */
export function studyWith(files, settings = {}) {
  const sources = Object.keys(files).map((path) => ({ path }));
  return folderWith({ ...files, "study.yaml": stringify({ schema: 1, title: "Test", sources, ...settings }) });
}

/** Opening a database takes longer than a query, so one reads all studies' tables. */
let reader;

/** Loads a study. `rows` answers SQL over its base tables, with an array for each row. */
export async function loadPath(path, options = {}) {
  const log = quietLog();
  const loaded = await loadStudy(await openStudy(path, { log, ...options }));
  async function rows(sql) {
    const tables = baseTableNames
      .filter((name) => sql.includes(name))
      .map((name) => `${name} as not materialized (from ${literal(join(loaded.folder, `${name}.parquet`))})`);
    reader ??= Database.open({ threads: "1" });
    const found = await (await reader).all(`${tables.length > 0 ? `with ${tables}` : ""} from (${sql}\n)`);
    return found.map((row) => Object.values(row));
  }
  return { ...loaded, log, rows };
}

export const load = (files, settings) => loadPath(studyWith(files, settings));

/** The rows that `trialbook query --json` prints, without starting a process. */
export async function query(path, sql) {
  const answered = async (inputs) => JSON.parse(await text(asJson(answerQuery(inputs, sql))));
  if (await namesReport(path)) return answered(await inputsOfReport(path, folderWith()));
  const study = await openStudy(path, { log: quietLog() });
  return answered(await inputsOf(study, { transcripts: namesTranscripts(sql) }));
}

/** The message of the input error that a load ends in. */
export async function refusal(loading) {
  const error = await loading.then(
    () => new Error("It was not refused."),
    (error) => error,
  );
  if (error.exitCode !== 2) throw error;
  return error.message;
}

export const scoresQuery =
  "select task, configuration, repeat, score from trials join grades using (trial) order by all";

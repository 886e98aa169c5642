import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { csvFormat } from "d3-dsv";
import { globSync } from "tinyglobby";
import { parse, stringify } from "yaml";
import { gradeStudy } from "../../grading/command/grade.js";
import { openStudy } from "../../loaders/open-study.js";
import { quietLog } from "./cli.js";
import { loadPath, studyWith } from "./load.js";

/** A study of imported answers, each to a task of its own unless it names one. */
export function answersStudy(answers, settings, files = {}) {
  const rows = answers.map((answer, index) => ({
    ...{ task: `t${index}`, configuration: "agent-a", repeat: 1, prompt: "Which gene?", target: "CTCF" },
    ...(typeof answer === "string" ? { answer } : answer),
  }));
  return studyWith({ "runs.csv": csvFormat(rows), ...files }, { sources: [{ path: "runs.csv" }], ...settings });
}

export function editStudy(study, change) {
  const file = join(study, "study.yaml");
  const settings = parse(readFileSync(file, "utf8"));
  change(settings);
  writeFileSync(file, stringify(settings));
}

export const grade = async (study, options?) => gradeStudy(await openStudy(study, { log: quietLog() }), options);

/** The rows of a query over the base tables, as arrays. */
export const select = async (study, sql) => (await loadPath(study)).rows(sql);

export const gradeFiles = (study) => globSync("grades/*.jsonl", { cwd: study, absolute: true }).sort();

/** The records of one type in `grades/`. */
export function stored(study, type) {
  const lines = gradeFiles(study).flatMap((file) => readFileSync(file, "utf8").trim().split("\n"));
  return lines.map((line) => JSON.parse(line)).filter((record) => record.type === type);
}

export const statuses = async (study) =>
  Object.fromEntries(await select(study, "select status, count(*) from grades group by all"));

import { csvFormat } from "d3-dsv";
import { expect } from "vitest";
import { stringify } from "yaml";
import { loadStudy } from "../../grading/load.js";
import { openStudy } from "../../loaders/open-study.js";
import { Analysis } from "../../src/analysis/analysis.js";
import { resultTables, tablesIn } from "../../src/analysis/results/index.js";
import { quietLog } from "../support/cli.js";
import { closedAfterFile } from "../support/closing.js";
import { folderWith } from "../support/files.js";

export const binary = { score: { kind: "binary" } };
export const continuous = (keys = {}) => ({ score: { kind: "continuous", ...keys } });

export const times = (count, word) => `${word} `.repeat(count);

const marks = {
  t: { outcome: "timeout" },
  x: { outcome: "infra_error" },
  p: { status: "pending" },
  g: { status: "grader_error" },
};

/**
 * Rows from `{ configuration: "110 101 | 000" }`. A word is a task and its characters are repeats; `|` parts clusters.
 * Besides digits: `t` timed out, `x` met an infrastructure error, `p` is pending, `g` broke the grader, `-` is absent.
 * In place of the text, a list has a score or a list of scores for each task.
 */
export function trials(configurations) {
  return Object.entries(configurations).flatMap(([configuration, given]) => {
    const clusters = typeof given === "string" ? given.split("|").map((part) => part.trim().split(/ +/)) : [given];
    const clustered = typeof given === "string" && given.includes("|");
    const tasks = clusters.flatMap((words, index) => words.map((word) => ({ word, cluster: `c${index + 1}` })));
    return tasks.flatMap(({ word, cluster }, index) =>
      (typeof word === "number" ? [word] : [...word]).flatMap((mark, repeat) => {
        if (mark === "-") return [];
        const [task, scored] = [`t${String(index + 1).padStart(3, "0")}`, !(mark in marks)];
        const result = { outcome: "completed", status: scored ? "scored" : "unscored", ...marks[mark] };
        return {
          task,
          ...(clustered && { cluster }),
          configuration,
          repeat: repeat + 1,
          ...result,
          score: scored ? Number(mark) : "",
        };
      }),
    );
  });
}

/** A study of these rows. `columns` goes to its one source, and the other settings to `study.yaml`. */
export function studyOf(rows, { columns, files, ...settings } = {}) {
  const study = { schema: 1, title: "Test", sources: [{ path: "trials.csv", columns }], scorers: binary, ...settings };
  const table = typeof rows === "string" ? rows : csvFormat(Array.isArray(rows) ? rows : trials(rows));
  return folderWith({ "study.yaml": stringify(study), "trials.csv": table, ...files });
}

export async function inputsIn(folder) {
  const study = await openStudy(folder, { log: quietLog() });
  const { plan, folder: tables } = await loadStudy(study);
  return { plan, tables, lineOf: study.lineOf };
}

/** An analysis that is closed after the file's tests, with `all` and `one` for SQL on any of its tables. */
export async function open(inputs) {
  const analysis = closedAfterFile(await Analysis.open(inputs));
  const all = async (sql) => {
    await analysis.compute(...tablesIn(sql));
    return analysis.database.all(sql);
  };
  const one = async (sql) => {
    const rows = await all(sql);
    expect(rows, sql).toHaveLength(1);
    return rows[0];
  };
  return { analysis, all, one, inputs };
}

export const analysed = async (rows, settings) => open(await inputsIn(studyOf(rows, settings)));

/** The same trials under other questions, without loading them again. */
export function asking({ inputs }, questions) {
  return open({ ...inputs, plan: { ...inputs.plan, ...questions } });
}

/** Every result table, with its values as DuckDB holds them: a NaN is not turned into null. */
export async function everything({ analysis }) {
  await analysis.compute(...resultTables);
  const tables = {};
  for (const { name } of resultTables) {
    tables[name] = (await analysis.database.connection.runAndReadAll(`from ${name}`)).getRowObjects();
  }
  return tables;
}

/** For `toMatchObject`: each number, however deep, matches to within `10 ** -digits / 2`. */
export function near(expected, digits = 9) {
  if (typeof expected === "number") return expect.closeTo(expected, digits);
  if (expected === null || typeof expected !== "object") return expected;
  if (Array.isArray(expected)) return expected.map((item) => near(item, digits));
  return Object.fromEntries(Object.entries(expected).map(([key, value]) => [key, near(value, digits)]));
}

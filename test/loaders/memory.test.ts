import { truncateSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { limits } from "../../loaders/limits.js";
import { withLoading } from "../../loaders/loading.js";
import { openStudy } from "../../loaders/open-study.js";
import { quietLog } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { loadPath, refusal, studyWith } from "../support/load.js";

const usual = { ...limits };
afterEach(() => Object.assign(limits, usual));

test("with no study, a JSON object over the limit is refused before it is parsed", async () => {
  const folder = folderWith({ "r.json": `{"m": {"q": 1}}${" ".repeat(100_000)}` });
  truncateSync(join(folder, "r.json"), limits.inferredJsonBytes + 1);
  expect(await refusal(loadPath(folder))).toMatch(/r\.json.*over the limit of 100 MB[\s\S]*--records/);
});

test("a load that runs out of memory names the limit, and does not call the file invalid", async () => {
  const tasks = Object.fromEntries(Array.from({ length: 200_000 }, (_, task) => [`q${task}`, { score: 1 }]));
  const sources = [{ path: "r.json", records: "{configuration}.{task}" }];
  limits.memoryBytes = 10e6;
  const study = studyWith({ "r.json": JSON.stringify({ m: tasks }) }, { sources });
  expect(await refusal(loadPath(study))).toContain("more memory than the limit of 10 MB");
});

test("a table that runs out of memory while it is read is not called malformed", async () => {
  const rows = Array.from({ length: 100 }, (_, task) => `q${task},m,1,"${"long ".repeat(100_000)}"\n`);
  limits.memoryBytes = 10e6;
  const study = studyWith(
    { "r.csv": `task,configuration,score,answer\n${rows.join("")}` },
    { sources: [{ path: "r.csv" }] },
  );
  expect(await refusal(loadPath(study))).toContain("more memory than the limit of 10 MB");
});

test("a load that runs out of memory in its first attempt starts again with more, and warns once", async () => {
  const rows = Array.from(
    { length: 20 },
    (_, task) => `${task % 2 ? "q" : "Q"}${task >> 1},m,1,"${"long ".repeat(100_000)}"\n`,
  );
  const study = studyWith({ "r.csv": `task,configuration,score,answer\n${rows.join("")}` });
  limits.firstMemoryBytes = 10e6;
  const steps = [];
  const log = { ...quietLog(), progress: (step) => steps.push(step) };
  const loaded = await loadPath(study, { log });
  expect(steps.filter((step) => step === "Reading r.csv")).toHaveLength(2);
  expect(await loaded.rows("select count(*), min(length(answer)) from trials")).toEqual([[20, 500_000]]);
  expect(log.warnings).toEqual([expect.stringContaining("task ids differ only by case")]);
});

test("a load's refused write that names no file names the folder", async () => {
  const study = await openStudy(studyWith({ "r.csv": "task,configuration,score\nq,m,1\n" }), { log: quietLog() });
  const full = Object.assign(new Error("no space left on device"), { code: "ENOSPC", syscall: "write" });
  expect(await refusal(withLoading(study, () => Promise.reject(full)))).toContain(`a file in ${study.cache}`);
});

test("rows that are matched with their trials in several parts keep their own scores and attributes", async () => {
  const tasks = ["e", "b", "g", "a", "f", "c", "d"];
  const files = {
    "r.csv": `task,configuration,score,heat\n${tasks.map((task, row) => `${task},m,${row},${task}${row}\n`).join("")}`,
    "again.csv": `task,configuration,other\n${tasks.map((task, row) => `${task},m,${row + 10}\n`).join("")}`,
  };
  const first = { path: "r.csv", columns: { attributes: { heat: "heat" } } };
  const second = { path: "again.csv", columns: { scores: { other: "other" } } };
  const expected = (cell) => tasks.map((task, row) => [task, cell(task, row)]).toSorted();
  const scoresOf = (scorer) =>
    `select task, score from trials join grades using (trial) where scorer = '${scorer}' order by task`;
  limits.joinedRows = 3;
  for (const sources of [[first], [first, second]]) {
    const { rows } = await loadPath(studyWith(files, { sources }));
    expect(await rows(scoresOf("score"))).toEqual(expected((_, row) => row));
    expect(await rows(scoresOf("other"))).toEqual(sources.includes(second) ? expected((_, row) => row + 10) : []);
    expect(await rows("select task, value from trials join attributes using (trial) order by task")).toEqual(
      expected((task, row) => task + row),
    );
  }
});

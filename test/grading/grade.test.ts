import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bin, trialbook } from "../support/cli.js";
import { answersStudy, editStudy, grade, gradeFiles, select, statuses, stored } from "../support/grading.js";
import { loadPath, query, refusal } from "../support/load.js";
import { httpError, standIn, verdict } from "../support/stand-in.js";

const answers = Array.from({ length: 10 }, (_, index) => `answer ${index}`);
const studyOf = (model, given = answers) =>
  answersStudy(given, {
    models: { j: model },
    scorers: { s: { kind: "binary", method: "judge", judge: { model: "j" } } },
  });

test("known failure 4: a broken judge is never a 0, and only its errors are asked again", async () => {
  let broken = ["answer 8", "answer 9"];
  const server = await standIn(({ material: { answer } }) =>
    broken.includes(answer) ? { text: "Bananas." } : verdict(answer !== "answer 7"),
  );
  const study = studyOf(server.model("anthropic"));
  const first = await trialbook(["grade", study]);
  expect(first).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("graded 8 of 10 trials, with 2 grader errors"),
  });
  const sql = `select mean, missing, (select sum(score) / count(*) from grades) as least,
    (select sum(coalesce(score, 1)) / count(*) from grades) as most from estimates where slice = 'all'`;
  expect(await query(study, sql)).toEqual([{ mean: 7 / 8, missing: 2, least: 0.7, most: 0.9 }]);
  expect(stored(study, "attempt").filter(({ reply }) => JSON.stringify(reply).includes("Bananas."))).toHaveLength(6);
  expect(stored(study, "attempt")[0]).toMatchObject({
    ...{ model: { name: "stand-in-anthropic" }, returned_model: "stand-in-anthropic", cost_usd: 0.002 },
    api_version: expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
  });
  const kept = readFileSync(gradeFiles(study)[0], "utf8");
  [broken, server.requests.length] = [[], 0];
  expect((await trialbook(["grade", study])).code).toBe(0);
  expect(server.requests.map(({ material }) => material.answer).sort()).toEqual(["answer 8", "answer 9"]);
  expect(readFileSync(gradeFiles(study)[0], "utf8")).toBe(kept);
  expect(await statuses(study)).toEqual({ scored: 10 });
  expect((await grade(study)).text).toBe("Nothing to grade.");
});

test.each([
  ["another model", ({ models }) => Object.assign(models.j, { name: "stand-in-other" }), "pending"],
  ["another server", ({ models }) => Object.assign(models.j, { base_url: "https://models.invalid/v1" }), "pending"],
  ["another version", ({ scorers }) => Object.assign(scorers.s, { version: "2" }), "pending"],
  ["another target", ({ sources }) => Object.assign(sources[0], { columns: { target: { value: "TP53" } } }), "pending"],
  ["another price", ({ models }) => Object.assign(models.j.prices, { input: 9 }), "scored"],
  [
    "another name for the agent",
    ({ sources }) => Object.assign(sources[0], { columns: { configuration: { value: "b" } } }),
    "scored",
  ],
])("a stored grade with %s", async (_, change, status) => {
  const server = await standIn(() => verdict(true));
  const study = studyOf(server.model("openai"), ["CTCF"]);
  await grade(study);
  editStudy(study, change);
  expect(await statuses(study)).toEqual({ [status]: 1 });
});

test("where versions are mixed, both judges are named", async () => {
  const server = await standIn(() => verdict(true));
  const study = studyOf(server.model("openai", "old"), ["one", "two"]);
  await grade(study);
  editStudy(study, ({ models }) => Object.assign(models.j, { name: "stand-in-new" }));
  await grade(study, { task: ["t0"] });
  expect((await loadPath(study)).plan.scorers[0].judges).toEqual(["stand-in-new", "stand-in-old"]);
  expect((await trialbook(["query", study, "from estimates", "--json"])).stderr).toMatch(/error: .*versions/);
});

test("--max-cost stops short of the limit, and the next run goes on", async () => {
  const server = await standIn(() => verdict(true));
  const study = studyOf(server.model("openai"));
  await expect(grade(study, { maxCost: 0 })).rejects.toThrow("--max-cost");
  const { code, stderr } = await trialbook(["grade", study, "--max-cost", "0.007"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("stopped at $0.0060")]);
  expect(await statuses(study)).toEqual({ scored: 3, pending: 7 });
  expect((await grade(study, { maxCost: 0.014 })).text).toBe("s: graded 7 of 7 trials.\nCost: $0.0140");
  expect(server.requests).toHaveLength(10);
  const unpriced = studyOf(server.model("openai", "free", { prices: undefined }));
  expect(await refusal(grade(unpriced, { maxCost: 1 }))).toContain("prices");
});

test.each([
  ["a bad key", httpError(401), 2, 4],
  ["spent credit", httpError(429, { code: "insufficient_quota" }), 1, 4],
  ["a setting that the provider rejects", httpError(400), 1, 12],
])("%s stops the command", async (_, response, exitCode, most) => {
  const server = await standIn(() => response);
  const study = studyOf(server.model("openai"), [...answers, ...answers, ...answers]);
  await expect(grade(study)).rejects.toMatchObject({ exitCode });
  expect(server.requests.length).toBeLessThanOrEqual(most);
  expect(await statuses(study)).not.toHaveProperty("scored");
});

test.each([
  ["openai", 400, "No such setting: effort"],
  ["anthropic", 529, "Overloaded"],
])("%s's own message with a %i is shown, and is not published", async (api, status, message) => {
  const server = await standIn(() => httpError(status, { message }));
  const study = studyOf(server.model(api, api, { max_retries: 1 }), ["CTCF"]);
  const { code, stdout } = await trialbook(["grade", study]);
  expect([code, stdout]).toEqual([1, expect.stringContaining(`stand-in-${api}: ${status} ${message}`)]);
  expect(await select(study, "select status, reason from grades")).toEqual([
    ["grader_error", expect.not.stringContaining(message)],
  ]);
});

test.each(["openai", "anthropic"])("a judge that stalls after its headers is a grader error: %s", async (api) => {
  let stalls = true;
  const server = await standIn(() => (stalls ? { stall: true } : verdict(true)));
  const study = studyOf(server.model(api, api, { reply_timeout: "1s", max_retries: 0 }), ["CTCF"]);
  expect((await grade(study)).undone).toBe(1);
  expect(await statuses(study)).toEqual({ grader_error: 1 });
  stalls = false;
  editStudy(study, ({ models }) => delete models.j.reply_timeout);
  await grade(study);
  expect(await statuses(study)).toEqual({ scored: 1 });
});

test("a missing key is found before any judge is paid", async () => {
  const server = await standIn(() => verdict(true));
  const study = studyOf(server.model("openai"));
  editStudy(study, ({ models, scorers }) => {
    models.k = server.model("anthropic", "k", { key_env: "A_KEY_THAT_IS_NOT_SET" });
    scorers.second = { ...scorers.s, judge: { model: "k" } };
  });
  expect(await refusal(grade(study))).toContain("A_KEY_THAT_IS_NOT_SET is not set");
  expect(server.requests).toEqual([]);
  expect((await grade(study, { scorer: ["s"] })).undone).toBe(0);
});

test.each(["SIGINT", "SIGKILL"])(
  "after %s, what was graded is kept and a second command was kept out",
  async (signal) => {
    let stalls = true;
    const server = await standIn(({ material }) =>
      stalls && material.answer === "answer 3" ? new Promise(() => {}) : verdict(true),
    );
    const study = studyOf(server.model("openai"));
    const child = spawn(process.execPath, [bin, "grade", study, "--concurrency", "1"], { stdio: "ignore" });
    const ended = once(child, "exit");
    try {
      await expect.poll(() => server.requests.length, { timeout: 60_000 }).toBe(4);
      await expect(grade(study)).rejects.toThrow("already working on this study");
    } finally {
      child.kill(signal);
    }
    expect(await ended).toEqual(signal === "SIGINT" ? [1, null] : [null, signal]);
    appendFileSync(gradeFiles(study)[0], '{"format":1,"type":"gra');
    stalls = false;
    expect((await grade(study)).text).toContain("graded 7 of 7");
    expect(await statuses(study)).toEqual({ scored: 10 });
  },
);

test.each([
  ['{"format":2}\n', /line 4: .*format 2.*upgrade trialbook/s],
  ['half a line\n{"format":1}\n', /line 4: this is not a stored grade/],
])("grades/ that ends in %j is refused", async (text, message) => {
  const server = await standIn(() => verdict(true));
  const study = studyOf(server.model("openai"), ["CTCF"]);
  await grade(study);
  appendFileSync(gradeFiles(study)[0], text);
  expect(await refusal(loadPath(study))).toMatch(message);
});

import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { expect, test } from "vitest";
import { trialbook } from "../../support/cli.js";
import { mirrored } from "../../support/files.js";
import { largeLog } from "../../support/large-log.mjs";
import { query } from "../../support/load.js";
import { studyCopying, studyOf } from "./imported.js";
import { inspectLog, sample, stored } from "./inspect-log.js";

const headline = `select round(mean, 3) as mean, round(recomputed, 3) as stored, holds from estimates, claims
  where estimates.slice = 'all'`;

test("errors do not shrink the denominator, and the harness's own figure still holds", async () => {
  const error = { message: "APIConnectionError()" };
  const samples = Array.from({ length: 100 }, (_, id) =>
    id < 90 ? sample(id, id < 80 ? "C" : "I") : sample(id, undefined, { error }),
  );
  const dataset = { sample_ids: Array.from({ length: 105 }, (_, id) => id) };
  const files = { "a.json": inspectLog(samples, [stored(80 / 90)], { dataset }) };
  const study = studyOf(files);
  expect(await query(study, headline)).toEqual([{ mean: 0.8, stored: 0.889, holds: true }]);
  const counts = "select count(*) filter (outcome = 'provider_error') as errors, max(planned) - count(*) as unrun";
  expect(await query(study, `${counts} from trials, configurations`)).toEqual([{ errors: 10, unrun: 5 }]);
  const excluding = studyOf(files, "scorers:\n  match: { kind: binary, count_as_zero: [] }\n");
  expect(await query(excluding, "select round(mean, 3) as mean, missing from estimates where slice = 'all'")).toEqual([
    { mean: 0.889, missing: 10 },
  ]);
});

test.for(["log.json", "log.eval"])("a %s of 500 trials imports in a heap smaller than itself", async (name) => {
  const study = studyOf({ "notes.md": "" });
  await pipeline(largeLog(name, 500, 300_000), createWriteStream(join(study, "logs", name)));
  const sql = "select trials, mean, (select count(*) from transcripts) as turns from estimates where slice = 'all'";
  const env = { NODE_OPTIONS: "--max-old-space-size=96" };
  const { code, stdout, stderr } = await trialbook(["query", study, sql, "--json"], { env });
  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout)).toEqual([{ trials: 500, mean: 0.5, turns: 500 }]);
});

test("the Harbor job's folder needs no study file", async (context) => {
  const folder = join(studyCopying(mirrored(context, "harbor-job")), "logs");
  expect(await query(folder, headline)).toEqual([{ mean: 0.416, stored: 0.416, holds: true }]);
});

test("every claim of the Inspect logs holds", async (context) => {
  const study = studyCopying(mirrored(context, "inspect-logs"));
  expect(await query(study, "select holds, count(*) as claims from claims group by all")).toEqual([
    { holds: true, claims: 16 },
  ]);
});

test("a suite that a scorer does not cover is neither missing nor unrun", async () => {
  const timedOut = sample(2, undefined, { limit: { type: "time" } });
  const choice = [sample(1, "", { scores: { choice: { value: "C" } } }), timedOut];
  const sums = inspectLog(choice, [stored(1, { name: "choice", scorer: "choice" })], { task: "sums" });
  const study = studyOf({ "a.json": inspectLog([sample(1, "C")], [stored(1)]), "b.json": sums });
  const sql = "select scorer, mean, missing, not_run from estimates where slice = 'all' order by scorer";
  expect(await query(study, sql)).toEqual([
    { scorer: "choice", mean: 0.5, missing: 0, not_run: 0 },
    { scorer: "match", mean: 1, missing: 0, not_run: 0 },
  ]);
});

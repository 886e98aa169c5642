import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { foundIn } from "../report/transcripts/study.js";
import { trialbook } from "../support/cli.js";
import { editStudy, grade } from "../support/grading.js";
import { query } from "../support/load.js";
import { judgedStudy } from "./transcript-study.js";

test("a report says what was read and shortened, gives shares, and has only a published transcript's reasons", async () => {
  const { study } = await judgedStudy({ quoting: true });
  editStudy(study, (settings) => (settings.publish = { transcripts: { trials: [{ task: "quits" }] } }));
  await grade(study);
  expect(await trialbook(["build", study])).toMatchObject({ code: 0 });
  const report = join(study, "report");
  const read = (name) => readFileSync(join(report, name), "utf8");
  expect(read("failures.html")).toMatch(
    /read 2 transcripts, without the verifier.{1,6}s output\. 1 of these was too long/,
  );
  expect(read("methods.html")).toMatch(/The judge read 3 transcripts.*1 of these was too long/);
  expect(read("methods.html")).toContain("None had to be shortened");
  expect(read("figures/failure-shares.md")).toMatch(/gave\\?_up.*50\.0%.* to .*1 of 2/);
  const reasons = `select task, count(cited_steps) as cited, count(reason) as reasons
    from (from grades union all by name from failures) join trials using (trial) where transcript_pin not null group by 1 order by 1`;
  expect(await query(report, reasons)).toEqual([
    { task: "passes", cited: 0, reasons: 0 },
    { task: "peeks", cited: 3, reasons: 0 },
    { task: "quits", cited: 3, reasons: 3 },
  ]);
  expect(await foundIn(report, /QUOTED[a-z]+|tests.answers|I give up/g)).toEqual(["I give up", "QUOTEDquits"]);
  expect(await trialbook(["verify", report, "--study", study])).toMatchObject({ code: 0 });
});

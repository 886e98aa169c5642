import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { trialbook } from "../support/cli.js";
import { answersStudy, grade, select, statuses } from "../support/grading.js";
import { loadPath, query } from "../support/load.js";
import { standIn } from "../support/stand-in.js";

test("known failure 11: a weight changed under the same label is never pooled with the old one", async () => {
  const server = await standIn(({ material }) => ({
    text: JSON.stringify({
      criteria: material.criteria.map(({ id }) => ({ id, reasoning: "", met: material.answer.includes(id) })),
    }),
  }));
  const trials = ["t1", "t2"].flatMap((task) => [
    { task, configuration: "A", answer: "x" },
    { task, configuration: "B", answer: "y" },
  ]);
  const scorer = {
    kind: "continuous",
    method: "rubric",
    criteria: { version: "v7", path: "rubric.csv" },
    judge: { model: "j" },
  };
  const study = answersStudy(
    trials,
    { models: { j: server.model("openai") }, scorers: { s: scorer } },
    { "rubric.csv": "id,weight\nx,1\ny,1\n" },
  );
  const pin = async () => (await select(study, "select distinct left(criteria_pin, 12) from grades")).flat();
  await grade(study, { configuration: ["A"] });
  const [old] = await pin();
  const earlier = join(study, "earlier");
  expect((await trialbook(["build", study, "--out", earlier])).code).toBe(0);

  writeFileSync(join(study, "rubric.csv"), "id,weight\nx,3\ny,1\n");
  const [now] = await pin();
  expect(await statuses(study)).toEqual({ pending: 4 });
  expect((await loadPath(study)).log.warnings[0]).toContain(`criteria ${old}, now ${now}`);

  await grade(study, { configuration: ["B"] });
  const { code, stderr } = await trialbook(["build", study]);
  expect(code).toBe(2);
  for (const digest of [old, now]) expect(stderr.slice(stderr.indexOf("error:"))).toContain(digest);

  await grade(study);
  expect(await query(study, "select mean from estimates where slice = 'all' order by configuration")).toEqual([
    { mean: 0.75 },
    { mean: 0.25 },
  ]);
  // The judge is not shown the weights, so its verdicts still hold.
  expect(server.requests).toHaveLength(4);
  expect(await trialbook(["verify", earlier])).toMatchObject({ code: 0 });
});

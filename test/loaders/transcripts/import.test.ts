import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { csvFormat } from "d3-dsv";
import { describe, expect, test } from "vitest";
import { baseTables } from "../../../data/model/tables.js";
import { Database } from "../../../loaders/database.js";
import { changeQueries } from "../../../src/report/diff/comparisons.js";
import { mirrored } from "../../support/files.js";
import { editStudy } from "../../support/grading.js";
import { loadPath, query, studyWith } from "../../support/load.js";
import { zipOf } from "../../support/zip.mjs";
import { trial } from "../logs/harbor-job.js";
import { pythonJson, studyOf } from "../logs/imported.js";
import { inspectLog, membersOf, sample } from "../logs/inspect-log.js";
import { ran, stepsOf, stepsQuery, trajectory, withTranscripts } from "./support.js";

const scores = "select task, score from trials join grades using (trial) order by all";
const counts =
  "select task, steps, tool_calls, tool_errors from transcript_counts join trials using (trial) order by 1";
const unreadable = "A transcript could not be read, and its trial keeps its score.";

describe("Harbor", () => {
  const result = (task, more = {}) => ({ [`${task}/result.json`]: trial(`${task}1`, task, 0, more) });
  const plain = {
    ...result("plain"),
    "plain/agent/trajectory.json": trajectory([
      {
        source: "user",
        message: [
          { type: "text", text: "Fix it." },
          { type: "image", source: { path: "a.png" } },
        ],
      },
      { reasoning_content: "Hm.", message: "Looking.", ...ran("cat x", "a\0b \ud800", { tool_result_is_error: true }) },
    ]),
    "plain/verifier/test-stdout.txt": "FAILED test_x",
  };
  const plainSteps = [
    ["user", "Fix it.\n[image]"],
    ["reasoning", "Hm."],
    ["assistant", "Looking."],
    ["command", "cat x", "bash"],
    ["output", "a\0b \ufffd", "bash", 4, true],
    ["verifier", "FAILED test_x", "test-stdout.txt"],
  ];

  test("trajectories in each layout, and damaged ones", async () => {
    const keys = (id, name) => ({ tool_call_id: id, function_name: name, arguments: '{"keystrokes": "ls\\n"}' });
    const study = await withTranscripts(
      studyOf({
        ...plain,
        ...result("screen"),
        "screen/artifacts/logs/trajectory.json.gz": gzipSync(
          pythonJson(
            trajectory([
              { tool_calls: [keys("1", "type"), keys("2", "type")], observation: { results: [{ content: "$" }] } },
              { tool_calls: [keys("3", "the key is 42")] },
            ]),
          ),
        ),
        ...result("continued"),
        "continued/agent/trajectory.json": trajectory([{ message: "One" }], {
          continued_trajectory_ref: "trajectory.cont-1.json",
        }),
        "continued/agent/trajectory.cont-1.json": trajectory([
          { message: "One", is_copied_context: true },
          { message: "Two" },
        ]),
        ...result("staged", { step_results: [{ step_name: "z" }, { step_name: "a" }] }),
        "staged/steps/a/agent/trajectory.json": trajectory([{ message: "Later" }]),
        "staged/steps/z/agent/trajectory.json": trajectory([{ message: "Earlier" }]),
        "staged/steps/z/verifier/test-stdout.txt": "ok",
        ...result("cut"),
        "cut/agent/trajectory.json": '{"steps": [{"message": "private words',
        "cut/verifier/test-stdout.txt": "1 failed",
        ...result("misfit"),
        "misfit/agent/trajectory.json": trajectory([{ source: "private words" }]),
        ...result("newer"),
        "newer/agent/trajectory.json": trajectory([], { schema_version: "ATIF-v2.0" }),
        ...result("partial"),
        "partial/agent/trajectory.json": trajectory([{ message: "One" }], { continued_trajectory_ref: "gone.json" }),
        ...result("packed"),
        "packed/agent/trajectory.json.gz": "not gzip",
      }),
      { steps: stepsQuery, scores, counts, sources: "select count(*) from sources where role = 'transcripts'" },
    );
    expect(stepsOf(study.steps, "plain")).toEqual(plainSteps);
    expect(stepsOf(study.steps, "screen")).toEqual([
      ["command", "ls\n", "type"],
      ["command", "ls\n", "type"],
      ["output", "$", "type"],
      ["command", "the key is 42\nls\n", "(invalid name)"],
    ]);
    expect(stepsOf(study.steps, "continued").map(([, text]) => text)).toEqual(["One", "Two"]);
    expect(stepsOf(study.steps, "staged").map(([, text]) => text)).toEqual(["Earlier", "Later", "ok"]);
    expect(study.counts).toEqual([
      ["continued", 2, 0, 0],
      ["cut", null, null, null],
      ["plain", 5, 1, 1],
      ["screen", 4, 3, null],
      ["staged", 2, 0, 0],
    ]);
    expect(study.scores.map(([, score]) => score)).toEqual(Array(9).fill(0));
    expect(study.sources).toEqual([[13]]);
    expect(study.warnings.filter((warning) => /could not be read/.test(warning))).toEqual([
      `${unreadable} logs/cut/agent/trajectory.json: the JSON ends in the middle of a value.`,
      expect.stringContaining("logs/misfit/agent/trajectory.json: `steps[0].source` does not fit"),
      expect.stringContaining("this trajectory has format 2"),
      "1 more transcript could not be read.",
    ]);
    expect(study.warnings.join()).toContain("a transcript that cannot be unpacked");
    expect(study.warnings.join()).not.toContain("private words");
  });

  test("a zip, and a glob that names only the results", async () => {
    const members = Object.entries(plain).map(([name, file]) => [
      name,
      typeof file === "string" ? file : pythonJson(file),
    ]);
    const globbed = studyOf(plain);
    editStudy(globbed, (settings) => (settings.sources[0].path = "logs/*/result.json"));
    for (const folder of [studyOf({ "job.zip": zipOf(members, "deflate") }), globbed])
      expect(stepsOf((await withTranscripts(folder, { steps: stepsQuery })).steps, "plain")).toEqual(plainSteps);
  });

  test("they are read only where they are used, and never go into the base table", async () => {
    const folder = studyOf(plain);
    const unused = await loadPath(folder);
    expect(unused.inputs.files.map(({ name }) => name)).toEqual(["logs/plain/result.json"]);
    expect([unused.importedTranscripts, await unused.rows("from transcript_counts")]).toEqual([[], []]);

    editStudy(
      folder,
      (settings) =>
        (settings.claims = [{ name: "Steps", published: 5, sql: "select max(steps) from transcript_counts" }]),
    );
    const used = await loadPath(folder);
    expect(await used.rows("from tool_counts")).toEqual([[1, "bash", 1, 1]]);
    expect([used.importedTranscripts.length, await used.rows("from transcripts")]).toEqual([1, []]);

    writeFileSync(join(folder, "logs/plain/verifier/test-stdout.txt"), "FAILED test_y");
    expect(await query(folder, "select text, imported from transcripts where role = 'verifier'")).toEqual([
      { text: "FAILED test_y", imported: true },
    ]);
  });

  test("real trials have every call that their trajectories have", async (context) => {
    const folder = mirrored(context, "field/harbor-transcripts");
    const study = await withTranscripts(folder, {
      calls: "select source, tool_calls from transcript_counts join trials using (trial) where steps > 0 order by 1",
      failing: "select count(*) from transcripts where role = 'verifier' and text like '%FAILED%'",
      unpaired: "from transcripts where role = 'output' and call_turn is null",
    });
    const callsIn = (name) =>
      JSON.parse(readFileSync(join(folder, name, "artifacts/trajectory.json"), "utf8")).steps.flatMap(
        (step) => step.tool_calls ?? [],
      ).length;
    const names = readdirSync(folder).filter((name) => !name.startsWith("fix-git"));
    expect(study.calls).toEqual(names.sort().map((name) => [`${name}/result.json`, callsIn(name)]));
    expect([study.failing[0][0] >= 3, study.unpaired]).toEqual([true, []]);
  });
});

test("Inspect's messages, in both containers and in chunks", async () => {
  const messages = (key) => [
    { role: "user", content: `attachment://${key}` },
    {
      role: "assistant",
      content: [
        { type: "reasoning", reasoning: "Think." },
        { type: "tool_use", id: "s", name: "web_search", arguments: '{"query": "key"}', result: "None found" },
      ],
      tool_calls: ["a", "b"].map((id) => ({ id, function: "bash", arguments: { cmd: `attachment://${key}` } })),
    },
    {
      role: "tool",
      tool_call_id: "a",
      function: "bash",
      content: "",
      error: { type: "timeout", message: "Timed out." },
    },
    { role: "tool", tool_call_id: "b", function: "bash", content: "done" },
  ];
  const whole = (id) => sample(id, "C", { messages: messages("k"), attachments: { k: "long" } });
  const chunked = [
    [
      "samples/3_epoch_1/sample.json",
      pythonJson(
        sample(3, "C", {
          message_refs: [
            [0, 1],
            [2, 5],
          ],
        }),
      ),
    ],
    ["samples/3_epoch_1/messages/0.json", pythonJson([messages(7)[0], { role: "user", content: "A subagent's" }])],
    ["samples/3_epoch_1/messages/2.json", pythonJson(messages(7).slice(1))],
    ["samples/3_epoch_1/attachments/6.json", '["other", "long"]'],
  ];
  const other = { task: "exam", task_id: "second" };
  const broken = pythonJson(inspectLog([sample(4, "C", { messages: ["<broken>"] }), whole(5)], [], other));
  const study = await withTranscripts(
    studyOf({
      "a.eval": zipOf(
        [...membersOf(inspectLog([whole(1), sample(2, "C", { messages: [{ role: 7 }] })])), ...chunked],
        "deflate",
      ),
      "b.json": broken.replace('"<broken>"', "{oops}"),
    }),
    { steps: stepsQuery, scores },
  );
  for (const task of ["quiz/1", "quiz/3", "exam/5"])
    expect(stepsOf(study.steps, task)).toEqual([
      ["user", "long"],
      ["reasoning", "Think."],
      ["command", "key", "web_search"],
      ["output", "None found", "web_search", 3, false],
      ["command", "long", "bash"],
      ["command", "long", "bash"],
      ["output", "Timed out.", "bash", 5, true],
      ["output", "done", "bash", 6, false],
    ]);
  expect(study.scores.map(([, score]) => score)).toEqual([1, 1, 1, 1, 1]);
  expect(study.warnings.filter((warning) => warning.startsWith(unreadable)).sort()).toEqual([
    expect.stringContaining("logs/a.eval (samples/2_epoch_1.json): `messages[0].role` does not fit"),
    expect.stringContaining("logs/b.json, row 1: this is not valid JSON"),
  ]);
});

test("tau2-bench's conversations, in which the user's tools are not the agent's", async () => {
  const simulation = (task_id, messages) => ({
    ...{ id: `s${task_id}`, task_id, start_time: "2025-01-01", termination_reason: "user_stop" },
    ...{ reward_info: { reward: 1 }, messages },
  });
  const messages = [
    { role: "user", content: null, tool_calls: [{ id: "u", name: "reboot", arguments: {} }] },
    { role: "tool", id: "u", content: "On", requestor: "user", error: false },
    { role: "assistant", content: null, tool_calls: [{ id: "a", name: "find", arguments: { id: "7" } }] },
    { role: "tool", tool_messages: [{ role: "tool", id: "a", content: "Not found", error: true }] },
  ];
  const info = { agent_info: { llm: "m" }, environment_info: { domain_name: "phone" } };
  const study = await withTranscripts(
    studyOf({
      "results.json": { info, tasks: [], simulations: [simulation("0", "damaged"), simulation("1", messages)] },
      "simulations/s2.json": simulation("2", messages),
    }),
    { steps: stepsQuery, scores },
  );
  for (const task of ["phone/1", "phone/2"])
    expect(stepsOf(study.steps, task)).toEqual([
      ["user", "[the user calls reboot] {}"],
      ["user", "[result of the user's tool] On"],
      ["command", "7", "find"],
      ["output", "Not found", "find", 3, true],
    ]);
  expect(study.scores.map(([, score]) => score)).toEqual([1, 1, 1]);
  expect(study.warnings.join()).toContain(`${unreadable} logs/results.json, row 1: \`messages\` does not fit`);
});

test("a column of chat messages, by its name or as the study names it", async () => {
  const said = (content) => [{ role: "assistant", content }];
  const row = (task, more) => ({ task, configuration: "c", repeat: 1, score: 1, ...more });
  const lines = (...rows) => rows.map((each) => JSON.stringify(each)).join("\n");
  const folder = studyWith(
    {
      "a.jsonl": lines(
        row("named", { messages: said("A") }),
        row("none", { messages: null }),
        row("count", { messages: 12 }),
      ),
      "b.csv": csvFormat([
        row("cell", { chat: JSON.stringify({ system: "S", messages: said("B") }) }),
        row("prose", { chat: "User: private words" }),
        row("empty", { chat: "" }),
        row("pandas", { chat: "[{'role': 'user', 'content': 'Hi'}]" }),
        row("deep", { chat: `[{"role": "tool", "content": ${"[".repeat(9000)}${"]".repeat(9000)}}]` }),
      ]),
      "c.jsonl": lines(row("off", { messages: said("C") })),
      "d.jsonl": lines({ task: "whose", x: 1, y: 0, messages: said("D") }),
      "e.jsonl": lines(row("path", { transcript: "logs/1.txt", messages: said("E") })),
      "f.jsonl": lines(row("remark", { messages: "[warning] slow" })),
    },
    {
      sources: [
        { path: "a.jsonl" },
        { path: "b.csv", columns: { transcript: "chat" } },
        { path: "c.jsonl", columns: { transcript: null } },
        { path: "d.jsonl", wide: ["x", "y"], columns: { configuration: "header", score: "cell" } },
        { path: "e.jsonl" },
        { path: "f.jsonl" },
      ],
    },
  );
  const study = await withTranscripts(folder, { steps: stepsQuery, scores });
  expect(study.steps.map((step) => step.slice(0, 3).join())).toEqual([
    "cell,system,S",
    "cell,assistant,B",
    "named,assistant,A",
    "path,assistant,E",
  ]);
  expect(study.scores).toHaveLength(13);
  expect(study.warnings).toEqual([
    `${unreadable} b.csv, row 3: the cell is not valid JSON.`,
    expect.stringContaining("row 5: the cell is in Python's notation"),
    expect.stringContaining("row 6: the cell is not valid JSON"),
  ]);
});

test("long conversations in JSON Lines give the same trials and steps, though the database never holds them", async () => {
  const long = (task) => [{ role: "user", content: `${task} ${'"messages": [é] '.repeat(1000)}` }];
  const line = (task, more = {}) => pythonJson({ task, configuration: "c", score: 1, ...more, messages: long(task) });
  const folder = studyWith(
    {
      "a.jsonl": [
        line("a", { input: long("a") }),
        line("b", { seconds: Number.NaN }),
        line("c").replace('"user"', "user"),
        line("d"),
        line("d"),
      ].join("\n"),
      "b.jsonl": line("e"),
    },
    {
      sources: [
        { path: "a.jsonl", columns: { answer: "input.0.role" } },
        { path: "b.jsonl", columns: { answer: "Messages.0.role" } },
      ],
    },
  );
  const study = await withTranscripts(folder, {
    steps: stepsQuery,
    answers: "select task, answer from trials order by trial",
  });
  expect(study.steps.map(([, , text]) => text)).toEqual([..."abdde"].map((task) => long(task)[0].content));
  expect(study.answers.join(" ")).toBe("a,user b, c, d, d, e,user");
  expect(study.warnings).toEqual([
    expect.stringContaining("identical to another"),
    `${unreadable} a.jsonl, line 3: the cell is not valid JSON.`,
  ]);
});

test("diff names a change in a transcript's counts, and not their arrival", async () => {
  const db = await Database.open();
  const counts = {
    old: [[1, 2]],
    new: [
      [1, 3],
      [2, 9],
    ],
  };
  for (const [side, rows] of Object.entries(counts)) {
    await db.run(`create schema ${side}; use ${side}`);
    for (const [name, { columns }] of Object.entries(baseTables)) await db.create(name, columns);
    await db.run(`insert into trials (trial, task, configuration, repeat) values (1, 'a', 'c', '1'), (2, 'b', 'c', '1');
      insert into transcript_counts (trial, tool_calls) values ${rows.map((row) => `(${row})`)};
      insert into tool_counts (trial, calls, tool) values ${rows.map((row) => `(${row}, 'bash')`)}`);
  }
  const all = changeQueries.map((sql) => `(${sql})`).join(" union all by name ");
  const changes = await db.all(`select task, field, old, new from (${all}) order by all`);
  db.close();
  expect(changes.map((row) => Object.values(row).join())).toEqual(["a,calls bash,2,3", "a,tool_calls,2,3"]);
});

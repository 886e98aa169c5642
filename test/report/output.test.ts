import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../../data/model/pin.js";
import { prepareOutput, replaceOutput } from "../../src/report/build/output.js";
import { checkFiles } from "../../src/report/verify/files.js";
import { quickStart } from "../support/cli.js";
import { folderWith, root } from "../support/files.js";
import { filesOf } from "../support/reports.js";

/** The files, with a manifest that lists them. */
function listed(files) {
  const entries = Object.fromEntries(
    Object.keys(files).map((name) => [name, { sha256: sha256(files[name]), bytes: 0 }]),
  );
  const manifest = { format: 1, tables_format: 1, title: "", tools: {}, sources: [], figures: {}, values: {} };
  return { ...files, "manifest.json": JSON.stringify({ ...manifest, files: entries }) };
}

const textsIn = (folder) => Object.fromEntries(Object.entries(filesOf(folder)).map(([name, b]) => [name, String(b)]));
const last = listed({ "index.html": "old", "gone.html": "old", "old/deep/a.js": "old", "figures/a.svg": "old" });
const next = listed({ "index.html": "new", "figures/b.svg": "new", "raw/.hidden": "new" });

test("a build replaces the last report's files in the same folder, and keeps the user's at any depth", async () => {
  const own = { CNAME: "mine", ".git/HEAD": "mine", "figures/poster.pdf": "mine" };
  const out = folderWith({ ...last, ...own });
  const { ino } = statSync(out);
  await prepareOutput(out);
  await replaceOutput(folderWith(next), out);
  expect(textsIn(out)).toEqual({ ...next, ...own });
  expect(readdirSync(out)).not.toContain("old");
  expect(statSync(out).ino).toBe(ino);
});

test("if one file cannot be put in place, the last report is put back", async () => {
  const before = { ...last, raw: "a file of the user's, where the report needs a folder" };
  const out = folderWith(before);
  await expect(replaceOutput(folderWith(next), out)).rejects.toMatchObject({ exitCode: 2 });
  expect(textsIn(out)).toEqual(before);
});

test("a folder that is new, or holds only hidden files, may be built in", async () => {
  for (const out of [join(folderWith(), "a/b"), folderWith({ ".nojekyll": "" })]) {
    await prepareOutput(out);
    await replaceOutput(folderWith(next), out);
    expect(textsIn(out)).toMatchObject(next);
  }
});

const own = { CNAME: "mine", ".git/HEAD": "mine", "figures/poster.pdf": "mine" };
const compiled = (name) => JSON.stringify(join(root, "dist/src/report/build", name));

/** Runs `code` in a process that kills itself just before its nth change to a folder. Says whether it was killed. */
function killedAtStep(step, code, { acrossFileSystems = false } = {}) {
  const script = `
    import fs from "node:fs";
    import { syncBuiltinESMExports } from "node:module";
    let steps = 0;
    for (const [api, names] of [[fs, ["renameSync", "rmSync", "rmdirSync"]], [fs.promises, ["writeFile"]]])
      for (const name of names) {
        const real = api[name];
        api[name] = (...args) => {
          if (${acrossFileSystems} && name === "renameSync" && args[1].endsWith("new")) throw new Error("EXDEV");
          if (++steps === ${step}) process.kill(process.pid, "SIGKILL");
          return real(...args);
        };
      }
    syncBuiltinESMExports();
    ${code}`;
  const { signal, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
    encoding: "utf8",
    env: { ...process.env, ...quickStart },
  });
  expect(stderr).toBe("");
  return signal === "SIGKILL";
}
const swapping = (out) =>
  `await (await import(${compiled("swap.js")})).swapReport(...${JSON.stringify([folderWith(next), out])})`;

test.for([
  ["over a report", { ...last, ...own }, false],
  ["into a new folder on another file system", {}, true],
])(
  "a swap %s is killed at each step, and the next build finds a whole report",
  async ([, before, acrossFileSystems]) => {
    const after = { ...next, ...(before.CNAME && own) };
    let step = 1;
    for (; ; step++) {
      const out = folderWith(before);
      if (!killedAtStep(step, swapping(out), { acrossFileSystems })) break;
      await prepareOutput(out);
      expect([before, after], `step ${step}`).toContainEqual(textsIn(out));
      expect(readdirSync(out).filter((name) => name.startsWith(".trialbook"))).toEqual([]);
      expect(existsSync(join(out, "old"))).toBe("gone.html" in textsIn(out));
    }
    expect(step).toBeGreaterThan(8);
  },
);

test("the recovery may be killed at each step too", async () => {
  const interrupted = folderWith({ ...last, ...own });
  killedAtStep(3, swapping(interrupted));
  let step = 1;
  for (; ; step++) {
    const out = folderWith();
    cpSync(interrupted, out, { recursive: true });
    const recovering = `await (await import(${compiled("output.js")})).prepareOutput(${JSON.stringify(out)})`;
    if (!killedAtStep(step, recovering)) break;
    await prepareOutput(out);
    expect(textsIn(out), `step ${step}`).toEqual({ ...next, ...own });
  }
  expect(step).toBeGreaterThan(5);
});

test("the swap goes on to its end when the build's whole process group is killed", async () => {
  const out = folderWith({ ...last, ...own });
  const script = `const { replaceOutput } = await import(${compiled("output.js")});
    replaceOutput(...${JSON.stringify([folderWith(next), out])});
    process.kill(-process.pid, "SIGKILL");`;
  const build = spawn(process.execPath, ["--input-type=module", "-e", script], { detached: true, stdio: "ignore" });
  expect(await once(build, "exit")).toEqual([null, "SIGKILL"]);
  await expect.poll(() => textsIn(out), { timeout: 60_000 }).toEqual({ ...next, ...own });
});

test("a staging folder beside a whole report is no fault to verify, and does not replace that report", async () => {
  const staged = Object.entries(next).map(([name, text]) => [`.trialbook-a1B2c3/new/${name}`, text]);
  const mine = { ".trialbook-backup/notes.txt": "mine" };
  const out = folderWith({ ...last, ...Object.fromEntries(staged), ...mine });
  const { faults } = await checkFiles(out, JSON.parse(last["manifest.json"]));
  expect(faults.filter(({ file }) => file.includes("a1B2c3"))).toEqual([]);
  await prepareOutput(out);
  expect(textsIn(out)).toEqual({ ...last, ...mine });
});

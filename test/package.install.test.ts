import { execFile } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { awkwardFiles, awkwardReport } from "./report/awkward-study.js";
import { root } from "./support/files.js";
import { digestsOf, morpheusReport } from "./support/reports.js";
import { startServer } from "./support/server.js";

// Not under the run's scratch folder, which another user may not enter.
const place = mkdtempSync(join(tmpdir(), "trialbook-package-"));
const clone = join(place, "clone");
const isRoot = process.getuid?.() === 0;
let tarball = "";

// `npm test` passes on its own settings, among them the checkout as the place to install in.
const clean = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(config_local|pack|life)/.test(name)),
);
const run = (cwd, [command, ...args], { env = {}, ...options } = {}) =>
  promisify(execFile)(command, args, { cwd, env: { ...clean, ...env }, ...options });

beforeAll(async () => {
  const skipped = ["node_modules", "dist", ".git", "test"].map((name) => join(root, name));
  const filter = (path) => !skipped.includes(path) && basename(path) !== ".trialbook";
  cpSync(root, clone, { recursive: true, filter });
  const git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"];
  for (const step of ["init", "add .", "commit -m test"]) await run(clone, [...git, ...step.split(" ")]);
  // What a build or a run leaves in an example must not ship.
  for (const folder of ["report", ".trialbook", "runs", "grades"]) {
    const path = join(clone, "data/examples/morpheus-judge", folder);
    mkdirSync(path, { recursive: true });
    writeFileSync(join(path, "left"), "");
  }
  // In place of `npm ci`, whose last step, `prepare`, is also the first of `npm pack`.
  symlinkSync(join(root, "node_modules"), join(clone, "node_modules"), "junction");
  const { stdout } = await run(clone, ["npm", "pack", "--silent"]);
  tarball = join(clone, stdout.trim().split("\n").at(-1));
});

afterAll(async () => {
  if (!isRoot) await run(place, ["chmod", "-R", "u+w", "."]);
  rmSync(place, { recursive: true });
});

test("`npm start` serves the Morpheus report, the same to the byte in another folder, zone and locale", async () => {
  const env = { TZ: "Pacific/Kiritimati", LANG: "tr_TR.UTF-8", LC_ALL: "tr_TR.UTF-8" };
  const report = join(clone, "data/examples/morpheus/report");
  rmSync(report, { recursive: true, force: true });
  const [{ url, interrupt, isGone }, expected] = await Promise.all([
    startServer(["npm", "start"], { cwd: clone, env }),
    morpheusReport(),
  ]);
  expect(await (await fetch(url)).text()).toContain("Morpheus agent benchmark");
  await interrupt();
  await expect.poll(isGone, { timeout: 60_000 }).toBe(true);
  expect(digestsOf(report)).toEqual(digestsOf(expected));
});

async function install(folder, address) {
  mkdirSync(folder, { recursive: true });
  // As on a machine with no compiler: two optional add-ons of the Docker client would take longer than all the rest.
  const env = { CC: "false", CXX: "false", npm_config_node_gyp: join(place, "no-node-gyp.js") };
  const flags = ["--prefix", folder, "--prefer-offline", "--no-audit", "--no-fund"];
  const { stderr } = await run(folder, ["npm", "install", ...flags, address], { env });
  expect(stderr).not.toContain("EBADENGINE");
  return digestsOf(join(folder, "node_modules/trialbook"));
}

/** npm ignores the shrinkwrap in these installs, so the manifest may list newer indirect packages. */
function withoutPackages(report) {
  const manifest = JSON.parse(readFileSync(join(report, "manifest.json"), "utf8"));
  return { ...digestsOf(report), "manifest.json": { ...manifest, packages: undefined } };
}

test("it installs from Git and from a tarball, and builds for a user who cannot write to it", async () => {
  const [first, second] = [join(place, "from-git"), join(place, "from a tarball é")];
  const fromGit = await install(first, `git+${pathToFileURL(clone)}`);
  expect((await run(first, ["npx", "--no", "--", "trialbook", "--version"])).stdout).toMatch(/^\d+\.\d+\.\d+/);

  // The dependencies are the same, so the second install is spared unpacking them again.
  rmSync(join(first, "node_modules/trialbook"), { recursive: true });
  mkdirSync(second);
  renameSync(join(first, "node_modules"), join(second, "node_modules"));
  expect(await install(second, tarball)).toEqual(fromGit);

  // The model and cluster clients load without their packages, and come with their licences.
  const bundled = join(second, "node_modules/trialbook/dist/runner/bundled");
  const clients = { anthropic: "@anthropic-ai/sdk", openai: "openai", kubernetes: "@kubernetes/client-node" };
  for (const [file, name] of Object.entries(clients)) {
    expect(existsSync(join(second, "node_modules", name))).toBe(false);
    await run(bundled, [process.execPath, `${file}.js`]);
    expect(readFileSync(join(bundled, "LICENSES.txt"), "utf8")).toMatch(new RegExp(`^${name} \\d.*\\n\\n\\s*\\w`, "m"));
  }

  // With a warm cache this time, and with a page as Windows saves it.
  const expected = await awkwardReport();
  const study = join(second, "a study");
  cpSync(dirname(expected), study, { recursive: true, filter: (path) => path !== expected });
  const page = "pages/my notes.md";
  writeFileSync(join(study, page), `\uFEFF${awkwardFiles[page].replaceAll("\n", "\r\n")}`);
  await run(place, ["chmod", "-R", "a+rX,a-w", "from a tarball é/node_modules"]);
  await run(place, ["chmod", "a+rx", ".", second]);
  await run(place, ["chmod", "-R", "a+rwX", study]);
  const nobody = isRoot ? { uid: 65534, gid: 65534 } : {};
  const env = { HOME: join(place, "no-home"), TZ: "Asia/Kathmandu", LC_ALL: "ar_EG.UTF-8" };
  await run(second, [join(second, "node_modules/.bin/trialbook"), "build", "a study"], { env, ...nobody });
  expect(withoutPackages(join(study, "report"))).toEqual(withoutPackages(expected));
}, 900_000);

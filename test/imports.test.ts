import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { root } from "./support/files.js";

/** Each may import itself and those after it. */
const layers = ["src/", "grading/", "loaders/", "runner/", "data/model/"];
const layerOf = (path) => layers.findIndex((layer) => path.startsWith(layer));
const read = (file) => readFileSync(join(root, file), "utf8");

const statements = /^(?:import|export)( type)? (?:[^";=(]*? from )?"([^"]+)";$|\bimport\("([^"]+)"\)/gm;
const imports = globSync(`{${layers.map((layer) => layer.slice(0, -1))}}/**/*.ts`, { cwd: root }).flatMap((file) =>
  Array.from(read(file).matchAll(statements), ([, typeOnly, from, late]) => ({ file, typeOnly, name: from ?? late })),
);

test("imports point from src to grading to loaders to runner to data/model, and never back", () => {
  const ours = imports.filter(({ name }) => name.startsWith("."));
  const backward = ours.filter(({ file, name }) => {
    // The config at the root belongs to the site.
    const target = posix.join(posix.dirname(file), name).replace(/^observablehq\.config/, "src/");
    return layerOf(target) < layerOf(file);
  });
  expect(new Set(ours.map(({ file }) => layerOf(file))).size).toBe(layers.length);
  expect(backward).toEqual([]);
});

const targetOf = ({ file, name }) =>
  name.startsWith(".") ? posix.join(posix.dirname(file), name).replace(/\.js$/, ".ts") : name;

test("no file imports itself by way of others, not even for a type or by a late import", () => {
  const circles = [];
  const finished = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(" → "));
    if (path.includes(file) || finished.has(file)) return;
    for (const each of imports.filter((each) => each.file === file)) visit(targetOf(each), [...path, file]);
    finished.add(file);
  };
  for (const { file } of imports) visit(file, []);
  expect(circles).toEqual([]);
});

test("every package that the product imports is a dependency, and the other way round, pinned exactly", () => {
  const { dependencies, devDependencies } = JSON.parse(read("package.json"));
  const packages = imports.filter(({ name, typeOnly }) => !typeOnly && !name.startsWith(".") && !isBuiltin(name));
  // The build puts what `runner/bundled` imports into `dist`, so users do not install it.
  const declaredFor = (file) => (file.startsWith("runner/bundled/") ? devDependencies : dependencies);
  expect(packages.filter(({ file, name }) => !(/^(@[^/]+\/)?[^/]+/.exec(name)[0] in declaredFor(file)))).toEqual([]);
  // Some are required, or have their files read, and not imported.
  const source = [...new Set(imports.map(({ file }) => file))].map(read).join("");
  expect(Object.keys(dependencies).filter((name) => !new RegExp(`["\`]${name}["/]`).test(source))).toEqual([]);
  const versions = Object.entries({ ...dependencies, ...devDependencies });
  expect(versions.filter(([, version]) => !/^\d+\.\d+\.\d+(-[\w.]+)?$/.test(version))).toEqual([]);
});

/** The files and packages that running these files can load. */
function loadedBy(files) {
  const loaded = new Set(files);
  for (const current of loaded)
    for (const each of imports) if (each.file === current && !each.typeOnly) loaded.add(targetOf(each));
  return [...loaded];
}

test("a study's loaders are run only by `build`, and a load cannot start a program", () => {
  expect(loadedBy([...globSync("loaders/**/*.ts", { cwd: root }), "grading/load.ts"])).not.toContain(
    "node:child_process",
  );
  const commands = globSync("src/cli/*.ts", { cwd: root }).sort();
  const running = commands.filter((file) => loadedBy([file]).includes("src/report/build/loaders/process.ts"));
  expect(running).toEqual(["src/cli/build.ts", "src/cli/main.ts"]);
});

test("nothing that a load imports can call a model or start a container", () => {
  const clients = ["@anthropic-ai/sdk", "@kubernetes/client-node", "dockerode", "openai", "runner/models/client.ts"];
  const clientsOf = (files) => clients.filter((name) => loadedBy(files).includes(name));
  expect(clientsOf([...globSync("loaders/**/*.ts", { cwd: root }), "grading/load.ts"])).toEqual([]);
  expect(clientsOf(["grading/command/grade.ts"])).toEqual(clients);
});

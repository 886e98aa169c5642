// The last step of `npm run build`. The packages of the model and cluster clients take over 100 MB, most of it type
// declarations, source maps and other APIs. So each compiled module in `bundled/` is replaced by a bundle of the code that
// it exports, and users do not install those packages.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { glob } from "tinyglobby";
import { packageRoot } from "../data/model/package.js";

const folder = join(import.meta.dirname, "bundled");

/** A package's name and version, and the text of its licence, which has to go with every copy of its code. */
async function noticeOf(packageFolder: string): Promise<string> {
  const cwd = join(packageRoot, packageFolder);
  const { name, version, license } = JSON.parse(await readFile(join(cwd, "package.json"), "utf8"));
  const files = await glob("{licen[cs]e,notice}*", { cwd, absolute: true, caseSensitiveMatch: false });
  const texts = await Promise.all(files.sort().map((file) => readFile(file, "utf8")));
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

const { metafile } = await build({
  entryPoints: await glob("*.js", { cwd: folder, absolute: true }),
  outdir: folder,
  allowOverwrite: true,
  absWorkingDir: packageRoot,
  preserveSymlinks: true,
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  // Names are kept, since they show in errors.
  minifyWhitespace: true,
  metafile: true,
  // The CommonJS packages among them require Node's own modules.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
});

const packageFolders = Object.keys(metafile.inputs).flatMap(
  (file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
);
const notices = await Promise.all([...new Set(packageFolders)].sort().map(noticeOf));
await writeFile(join(folder, "LICENSES.txt"), notices.join(`\n\n${"=".repeat(80)}\n\n`));

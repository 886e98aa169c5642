import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../../data/model/error.js";
import type { Plan } from "../../../data/model/plan.js";
import { plural } from "../../../data/model/plural.js";
import type { Study } from "../../../data/model/study.js";
import type { Notebook } from "../../pages/document.js";
import { type Findings, firstDifference } from "./findings.js";
import { type Reloaded, reload, reloadRaw } from "./reload.js";
import type { Shipped } from "./shipped.js";
import { checkTables, type Leeway } from "./tables.js";

/** Another trialbook may explain a grade in other words, and has its own implementation in a scorer's pin. */
function leewayOf(table: string): Leeway {
  const columns = ["reason", "detail", "scorer_pin", "criteria_pin", ...(table === "pins" ? ["pin", "covers"] : [])];
  return { columns, moreRows: false };
}

function comparePlans(found: Plan, expected: Plan, findings: Findings): void {
  const keys = Object.keys({ ...found, ...expected }) as (keyof Plan)[];
  const entries = (plan: Plan): string[] => keys.map((key) => `${key}: ${JSON.stringify(plan[key])}`);
  const parting = firstDifference(entries(found), entries(expected));
  if (!parting) return;
  const unworded = (plan: Plan): string[] =>
    entries({ ...plan, notes: [], scorers: plan.scorers.map((scale) => ({ ...scale, method: "" })) });
  const settings = firstDifference(unworded(found), unworded(expected));
  if (settings) findings.differs("plan.json", "differs from what study.yaml gives", settings);
  else findings.differsInWords("plan.json", "has other notes than loading gives", parting);
}

async function compare(shipped: Shipped, study: Reloaded, origin: string, findings: Findings): Promise<void> {
  await checkTables(shipped, study.tables, { origin, leewayOf }, findings);
  comparePlans(shipped.plan, study.plan, findings);
  const linesOf = (notebooks: Notebook[]): string[] =>
    notebooks.flatMap(({ file, text }) => [file, ...text.split(/\r?\n/)]);
  const parting = firstDifference(linesOf(shipped.document.notebooks), linesOf(study.notebooks));
  if (parting) findings.differs("document.json", `has other authors' pages than ${origin}`, parting);
  for (const [file, { sha256 }] of Object.entries(shipped.manifest.files)) {
    // Framework bundles styles and scripts, and copies the rest.
    if (/^_file\/(?!data\/\w+\.\w+\.parquet$).*(?<!\.css|\.js)$/.test(file) && !study.assets.includes(sha256))
      findings.differs(file, `is not among the files beside the pages in ${origin}`);
  }
  const tables = plural(Object.keys(study.tables).length, "base table");
  findings.checked.push(`${tables}, the plan and the authors' pages, rebuilt from ${origin}`);
}

/** Checks the report against a study that the reviewer has. */
export async function checkAgainstStudy(
  shipped: Shipped,
  study: Study,
  scratch: string,
  findings: Findings,
): Promise<void> {
  // A download is named and checked by its digest, so it need not be fetched again.
  const downloads = join(study.cache, "downloads");
  if (existsSync(downloads)) await cp(downloads, join(scratch, "downloads"), { recursive: true });
  await compare(shipped, await reload(study, scratch), "the study's raw runs", findings);
}

/** Starts to load the raw sources that a report ships. Call the result to compare them with the report. */
export function startOnRaw(shipped: Shipped, scratch: string): (findings: Findings) => Promise<void> {
  const files = [...shipped.readable].filter((file) => file.startsWith("raw/"));
  const bytes = files.reduce((sum, file) => sum + (shipped.manifest.files[file]?.bytes ?? 0), 0);
  const loading = files.includes("raw/study.yaml")
    ? reloadRaw(join(shipped.folder, "raw"), bytes, scratch).catch(messageOf)
    : "there is no study.yaml.";
  return async (findings) => {
    const study = await loading;
    if (typeof study === "string") {
      findings.differs("raw/study.yaml", `the raw sources cannot be loaded: ${study}`);
      return;
    }
    await compare(shipped, study, "the shipped raw sources", findings);
    const used = new Set(study.raw.map((name) => `raw/${name}`));
    for (const file of files.filter((file) => !used.has(file)))
      findings.differsInWords(file, "is in the manifest, but raw/study.yaml does not use it");
  };
}

import { canonicalJson } from "../../../data/model/pin.js";
import type { Plan } from "../../../data/model/plan.js";
import { presentation, questions } from "../../../data/model/questions.js";
import type { Database } from "../../../loaders/database.js";
import type { Document } from "../../pages/document.js";
import { firstDifference } from "../verify/findings.js";
import { changeQueries } from "./comparisons.js";

/** An input that was added, removed or changed. The parts of a trial's key say which figures it can have moved. */
export interface Change {
  kind: "task" | "scorer" | "criteria" | "configuration" | "trial" | "source" | "setting" | "page" | "tool";
  change: "added" | "removed" | "changed";
  name: string;
  /** What about it changed, and from what to what. */
  field: string | null;
  old: string | null;
  new: string | null;
  task: string | null;
  configuration: string | null;
  scorer: string | null;
  /** It follows from another change, as a score does from its criteria, or moves no number, like a title. */
  incidental: boolean | null;
}

const changeColumns = {
  kind: "VARCHAR",
  change: "VARCHAR",
  name: "VARCHAR",
  field: "VARCHAR",
  old: "VARCHAR",
  new: "VARCHAR",
  task: "VARCHAR",
  configuration: "VARCHAR",
  scorer: "VARCHAR",
  incidental: "BOOLEAN",
} as const;

function entryChanges(kind: Change["kind"], before: object, after: object, owner?: string): Partial<Change>[] {
  const [a, b] = [before, after].map((side) => new Map(Object.entries(side))) as [
    Map<string, unknown>,
    Map<string, unknown>,
  ];
  const text = (value: unknown): string | null =>
    value === undefined ? null : typeof value === "string" ? value : canonicalJson(value);
  return [...new Set([...a.keys(), ...b.keys()])]
    .filter((key) => text(a.get(key)) !== text(b.get(key)))
    .map((key) => ({
      kind,
      change: "changed",
      name: owner ?? key,
      field: owner ? key : null,
      scorer: owner ?? null,
      old: text(a.get(key)),
      new: text(b.get(key)),
    }));
}

export interface Settings {
  plan: Plan;
  tools: Record<string, string>;
  document: Document;
}

function pageChanges(before: Document, after: Document): Partial<Change>[] {
  const [a, b] = [before, after].map(
    ({ notebooks }) => new Map(notebooks.map(({ file, text }) => [file, text.split(/\r?\n/)])),
  );
  return [...new Set([before, after].flatMap(({ notebooks }) => notebooks.map(({ file }) => file)))].flatMap(
    (name): Partial<Change>[] => {
      const [old, now] = [a?.get(name), b?.get(name)];
      const page = { kind: "page", name, incidental: true } as const;
      if (!old || !now) return [{ ...page, change: old ? "removed" : "added" }];
      const parting = firstDifference(old, now);
      return parting ? [{ ...page, change: "changed", old: parting.found ?? null, new: parting.expected ?? null }] : [];
    },
  );
}

/** Fills the table `changes` from the base tables in the schemas `old` and `new`, and from the two plans. */
export async function findChanges(database: Database, before: Settings, after: Settings): Promise<void> {
  await database.create("changes", changeColumns);
  for (const query of changeQueries) await database.run(`insert into changes by name (${query})`);
  const asked = ({ plan }: Settings): object => ({
    ...Object.fromEntries(Object.keys(questions).map((key) => [key, plan[key as keyof Plan]])),
    withhold: plan.publish.withhold,
    "headline scorer": plan.scorers[0]?.name,
  });
  const presented = ({ plan }: Settings): object => ({
    ...Object.fromEntries(Object.keys(presentation).map((key) => [key, plan[key as keyof Plan]])),
    publish: { raw: plan.publish.raw },
  });
  const scales = after.plan.scorers.flatMap((scale) => {
    const earlier = before.plan.scorers.find(({ name }) => name === scale.name);
    return earlier ? entryChanges("scorer", earlier, scale, scale.name) : [];
  });
  const rest = [
    ...entryChanges("setting", asked(before), asked(after)),
    ...entryChanges("setting", presented(before), presented(after)).map((change) => ({ ...change, incidental: true })),
    ...pageChanges(before.document, after.document),
    ...entryChanges("tool", before.tools, after.tools),
  ];
  await database.insert("changes", changeColumns, [...scales, ...rest]);
}

import { expect, test } from "vitest";
import { valueAttributes } from "../../../src/pages/notebook/value-attributes.js";
import { markdownTable, tableTexts } from "../../../src/pages/parts/exports.js";
import { shortNames } from "../../../src/report/export/names.js";
import { readTable } from "../../../src/report/export/shown-table.js";
import { folderWith } from "../../support/files.js";
import { composed } from "../composed.js";

test("configurations that would share a short name both lose it", () => {
  expect([...shortNames(["GPT-6 / cli_docs", "+ Café"]).values()]).toEqual(["gpt-6-cli_docs", "cafe"]);
  const names = [...shortNames(["+ tools", "- tools", "通义", "x".repeat(60), "x".repeat(61)]).values()];
  expect(new Set(names).size).toBe(5);
  for (const name of names) expect(name).toMatch(/^(tools-|x{41}-)?[0-9a-f]{6}$/);
});

test("a table is read back from its download as it was shown", () => {
  const columns = [
    { label: "A | B", field: "text" },
    { label: "N", field: "n", format: ".1f" },
  ];
  const texts = ["a\\", "\\| |", "", " x ", "*_`"];
  const rows = texts.map((text) => ({ text, n: -1 }));
  expect(readTable(markdownTable(tableTexts(columns, rows), "pin"), columns)).toEqual({
    columns: [
      { label: "A | B", isNumeric: false },
      { label: "N", isNumeric: true },
    ],
    rows: texts.map((text) => [text, "−1.0"]),
  });
});

test("<sql-value> takes a name and a format, in either order", () => {
  const read = (text) => valueAttributes(text, { file: "a.md" });
  expect(read(` NAME='a.b-1' format=.1% `)).toEqual({ name: "a.b-1", format: ".1%" });
  expect(() => read('name="a/b"')).toThrow("cannot be the name of a value");
  for (const text of ['name="a" name="b"', 'nam="a"', 'format="x y"']) expect(() => read(text)).toThrow("cannot read");
});

test("a name belongs to one query", async () => {
  const page = (second) =>
    `<sql-value name="a">select 1</sql-value>\n\n<sql-value name="a">select ${second}</sql-value>`;
  const named = (second) =>
    composed(
      folderWith({
        "study.yaml": "schema: 1\ntitle: Made up\nsources: [{ path: runs.csv }]",
        "runs.csv": "task,configuration,score\nt,c,1\n",
        "pages/a.md": page(second),
      }),
      (_, { parts }) => parts.filter(({ name }) => name === "a"),
    );
  expect(await named(1)).toHaveLength(1);
  await expect(named(2)).rejects.toThrow(/a\.md.*3.*another <sql-value> has the name "a"/);
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { Database, literal } from "../../../loaders/database.js";
import { nameAt } from "../../../src/pages/browser/coded.js";
import { ParquetTable } from "../../../src/pages/browser/parquet.js";
import { folderWith } from "../../support/files.js";

afterEach(() => vi.unstubAllGlobals());

/** 5,000 rows in three groups, as DuckDB stores them and as it reads them. */
async function tableOf(value) {
  const file = join(folderWith({}), "a.parquet");
  const database = await Database.open();
  await database.run(`copy (select ${value} as value from range(5000) as rows(i) order by i)
    to ${literal(file)} (format parquet, compression zstd, row_group_size 2048)`);
  const expected = (await database.all(`from ${literal(file)}`)).map((row) => row.value);
  database.close();
  vi.stubGlobal("fetch", async () => new Response(readFileSync(file)));
  return { table: await ParquetTable.open("", "a.parquet"), expected };
}

test.each([
  ["one text", "'a'"],
  ["long runs", "'run ' || (i // 700)"],
  ["no runs", "'é ' || (i % 7)"],
  ["runs among other rows", "if(i % 1000 < 600, '', 'x' || (i % 3))"],
  ["over 256 texts", "'task ' || (i % 300)"],
  ["no text twice", "md5(i::varchar)"],
])("a text column with %s is read as codes", async (_, value) => {
  const { table, expected } = await tableOf(value);
  const { value: coded } = await table.coded(["value"]);
  expect(expected.map((_, row) => nameAt(coded, row))).toEqual(expected);
  expect(coded.names).toHaveLength(new Set(expected).size);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { PackedRows } from "../../src/analysis/packed-rows.js";

const cell = fc.oneof(fc.double(), fc.constantFrom(null, undefined, true, false, "", "exact", "0"));

test("each field comes back as it was set, and is undefined in a row that was not", () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.record({ a: cell, b: cell }))), (rows) => {
      const packed = new PackedRows<NonNullable<(typeof rows)[number]>>(rows.length);
      for (const [index, row] of rows.entries()) if (row) packed.set(index, row);
      for (const [index, row] of rows.entries())
        expect([packed.at(index, "a"), packed.at(index, "b")]).toStrictEqual([row?.a, row?.b]);
    }),
  );
});

test("a field with more texts than it has codes for is refused", () => {
  const packed = new PackedRows<{ text: string }>(300);
  expect(() => {
    for (let index = 0; index < 300; index++) packed.set(index, { text: `text ${index}` });
  }).toThrow(RangeError);
});

import { constants, copyFile } from "node:fs/promises";
import { InputError } from "../../data/model/error.js";
import { identifier, literal } from "../database.js";
import { throwIfOutOfMemoryOrDisk } from "../limits.js";
import type { Reader } from "./reader.js";

export const readParquet: Reader = async ({ db }, file, _, copy) => {
  await copyFile(file.path, copy, constants.COPYFILE_FICLONE);
  const from = `read_parquet(${literal(copy)}, hive_partitioning = false, binary_as_string = true)`;
  const explain = (): InputError =>
    new InputError(
      { file: file.name },
      "this is not a whole Parquet file.",
      "Copy it again, or set the right `format`.",
    );
  const described = await db
    .rows(`describe from ${from}`, { column_name: "VARCHAR NOT NULL", column_type: "VARCHAR NOT NULL" })
    .catch((error) => {
      throwIfOutOfMemoryOrDisk(error);
      throw explain();
    });
  const columns = described.map(({ column_name: header, column_type: type }) => {
    const isNested = /^(STRUCT|MAP)|\]$/.test(type);
    return { header, sql: `${isNested ? "to_json" : ""}(${identifier(header)})::varchar` };
  });
  return { columns, from, firstRow: 1, unit: "row", nested: true, explain };
};

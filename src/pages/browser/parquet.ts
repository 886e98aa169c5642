import { decompress } from "fzstd";
import {
  type AsyncBuffer,
  asyncBufferFromUrl,
  type Compressors,
  cachedAsyncBuffer,
  type DecodedArray,
  type FileMetaData,
  flatten,
  type ParquetRowRange,
  parquetMetadataAsync,
  parquetRead,
  parquetScan,
} from "hyparquet";
import { type Coded, Codes, inNaturalOrder } from "./coded.js";
import { addressOf, fetchFile, uncached } from "./files.js";

type Name<Row> = keyof Row & string;

/** Keeps the rows whose `column` holds one of `values`. */
export interface Where<Row> {
  column: Name<Row>;
  values: readonly (string | number | null)[];
}

/** fzstd gets no array to fill, since it would compare that with a number, and so turn all of it into text. */
export const compressors: Compressors = { ZSTD: (input) => decompress(input) };
const smallFile = 1 << 15;
const groupsAtOnce = 8;
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * The first request is for a range, not HEAD, whose length is the compressed one on some hosts. Its answer is the
 * whole file when that is small, or when the server ignores ranges.
 */
async function openBytes(base: string, path: string): Promise<AsyncBuffer> {
  const response = await fetchFile(base, path, { Range: `bytes=0-${smallFile - 1}` });
  const start = await response.arrayBuffer();
  const byteLength = Number(response.headers.get("Content-Range")?.split("/")[1]);
  if (response.status !== 206 || byteLength === start.byteLength) return start;
  const remote = await asyncBufferFromUrl({ url: addressOf(base, path), byteLength, requestInit: uncached });
  return cachedAsyncBuffer(remote, { minSize: 0 });
}

/** The rows of a Parquet file that are stored together. Neighbouring columns are fetched in one request. */
export class RowGroup<Row> {
  readonly start: number;
  readonly length: number;

  constructor(
    private readonly file: AsyncBuffer,
    private readonly metadata: FileMetaData,
    { rowStart, rowEnd }: ParquetRowRange,
  ) {
    this.start = rowStart;
    this.length = rowEnd - rowStart;
  }

  /** The least and the greatest value of a column, where the file's footer has them. */
  bounds<Column extends Name<Row>>(column: Column): { min?: Row[Column]; max?: Row[Column] } {
    let end = 0;
    const own = this.metadata.row_groups.find(({ num_rows }) => {
      end += Number(num_rows);
      return end > this.start;
    });
    const chunk = own?.columns.find(({ meta_data }) => meta_data?.path_in_schema[0] === column);
    const { min_value, max_value } = chunk?.meta_data?.statistics ?? {};
    return { min: min_value as Row[Column], max: max_value as Row[Column] };
  }

  /** With `codes`, each text reads as its code. That takes one look-up for each entry of a dictionary, not for each row. */
  async read<Column extends Name<Row>>(
    columns: readonly Column[],
    codes?: Codes,
  ): Promise<Record<Column, DecodedArray>> {
    const pages = new Map<string, DecodedArray[]>(columns.map((column) => [column, []]));
    await parquetRead({
      file: this.file,
      metadata: this.metadata,
      compressors,
      columns: [...columns],
      rowStart: this.start,
      rowEnd: this.start + this.length,
      parsers: codes ? { stringFromBytes: (bytes) => codes.of(utf8.decode(bytes)) } : {},
      onChunk: ({ columnName, columnData }) => pages.get(columnName)?.push(columnData),
    });
    return Object.fromEntries([...pages].map(([name, own]) => [name, flatten(own)])) as Record<Column, DecodedArray>;
  }
}

/** One Parquet file on the server, read a row group at a time. */
export class ParquetTable<Row> {
  private constructor(
    private readonly file: AsyncBuffer,
    private readonly metadata: FileMetaData,
  ) {}

  static async open<Row>(base: string, path: string): Promise<ParquetTable<Row>> {
    const file = await openBytes(base, path);
    return new ParquetTable(file, await parquetMetadataAsync(file, { initialFetchSize: smallFile }));
  }

  get length(): number {
    return Number(this.metadata.num_rows);
  }

  /**
   * What `read` gives for each row group, in order. Those whose statistics rule out `where` are never fetched. A few
   * are read at once, since each costs a round trip to the server.
   */
  async eachGroup<Read>(where: Where<Row> | undefined, read: (group: RowGroup<Row>) => Promise<Read>): Promise<Read[]> {
    const { file, metadata } = this;
    const pruning = where && { pruningFilter: { [where.column]: { $in: [...where.values] } } };
    const waiting = (await parquetScan({ file, metadata, ...pruning })).ranges.entries();
    const results: Read[] = [];
    const takeTurns = async (): Promise<void> => {
      for (const [index, range] of waiting) results[index] = await read(new RowGroup(file, metadata, range));
    };
    await Promise.all(Array.from({ length: groupsAtOnce }, takeTurns));
    return results;
  }

  /** For small results: each row that `where` keeps becomes an object. */
  async rows<Column extends Name<Row>>(columns: readonly Column[], where?: Where<Row>): Promise<Pick<Row, Column>[]> {
    const wanted = new Set<unknown>(where?.values);
    const groups = await this.eachGroup(where, async (group) => {
      const known: Partial<Record<Name<Row>, DecodedArray>> = where ? await group.read([where.column]) : {};
      const keys = where && known[where.column];
      const kept: number[] = [];
      for (let index = 0; index < group.length; index++) if (!keys || wanted.has(keys[index])) kept.push(index);
      if (kept.length === 0) return [];
      const data = { ...known, ...(await group.read(columns.filter((column) => column !== where?.column))) };
      return kept.map((index) => {
        const row = {} as Pick<Row, Column>;
        for (const column of columns) row[column] = data[column][index];
        return row;
      });
    });
    return groups.flat();
  }

  /** Whole text columns without nulls, each with its names in natural order. */
  async coded<Column extends Name<Row>>(columns: readonly Column[]): Promise<Record<Column, Coded>> {
    const codes = new Codes();
    const whole = columns.map((column) => [column, new Int32Array(this.length)] as const);
    await this.eachGroup(undefined, async (group) => {
      const data = await group.read(columns, codes);
      for (const [column, own] of whole) own.set(data[column] as number[], group.start);
    });
    const coded = whole.map(([column, own]) => [column, inNaturalOrder({ names: codes.names, codes: own })]);
    return Object.fromEntries(coded);
  }
}

import { InputError, messageOf, type Place } from "../data/model/error.js";
import { throwIfWriteError } from "../data/model/write-error.js";

const MB = 1e6;

/** Well above real use. docs/sources.md states them. */
export const limits = {
  fileBytes: 8000 * MB,
  /** A JSON document is parsed whole. */
  jsonBytes: 500 * MB,
  unpackedWorkbookBytes: 500 * MB,
  rowBytes: 32 * MB,
  columns: 5000,
  /** The rows that `wide` or `expand` makes. */
  reshapedRows: 50_000_000,
  /** Inference parses a JSON document to find its rows. A larger one has to be an array, or be given `records`. */
  inferredJsonBytes: 100 * MB,
  /** A SWE-bench file of details is held in memory whole. */
  detailsBytes: 30 * MB,
  /** What DuckDB may hold during a load. Tables spill to disk beyond it, but one JSON document cannot. */
  memoryBytes: 2000 * MB,
  /** What it may hold in the first attempt. DuckDB fills its limit before it spills, and few loads need more than this. */
  firstMemoryBytes: 1400 * MB,
  /** Files larger than this together get all the memory at once, since a second attempt would cost minutes. */
  firstAttemptFileBytes: 2000 * MB,
  /** The rows that are matched with their trials in one statement. A join of 100 million does not fit in `memoryBytes`. */
  joinedRows: 20_000_000,
  nesting: 200,
  files: 200_000,
};

export function checkSize(place: Place, what: string, bytes: number, limit: number, remedy: string): void {
  if (bytes > limit) throw new InputError(place, `${what} is over the limit of ${limit / MB} MB.`, remedy);
}

export class OutOfMemoryError extends InputError {
  /** `place` is the JSON file that was being read, if one was. */
  constructor(place: Place | null) {
    const problem = `reading the results needs more memory than the limit of ${limits.memoryBytes / MB} MB.`;
    const forJson = "Split large JSON files, or save their rows as JSON Lines, CSV or Parquet.";
    super(place, problem, place ? forJson : `${forJson} Otherwise, divide the trials among several studies.`);
  }
}

export function throwIfOutOfMemory(error: unknown, place: Place | null): void {
  if (messageOf(error).startsWith("Out of Memory")) throw new OutOfMemoryError(place);
}

/** For the start of a `catch` around a statement, which would otherwise blame the user's input. */
export function throwIfOutOfMemoryOrDisk(error: unknown, place: Place | null = null): void {
  throwIfWriteError(error);
  throwIfOutOfMemory(error, place);
}

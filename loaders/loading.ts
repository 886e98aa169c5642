import { join } from "node:path";
import type { Place } from "../data/model/error.js";
import type { Keys, Study } from "../data/model/study.js";
import { withScratch } from "./cache.js";
import { Database, literal } from "./database.js";
import { placeInStudy } from "./inputs.js";
import { limits, OutOfMemoryError, throwIfOutOfMemory } from "./limits.js";
import type { TypedRow } from "./relation.js";

/** A file whose rows are in the database. `unit` is what its rows are called in messages. */
interface ReadFile {
  name: string;
  /** Without the suffix of a compression, if it has one. */
  unpackedName?: string;
  unit: "row" | "line";
}

/** The columns by which a row is traced to its file. */
export const originColumns = { _file: "INTEGER NOT NULL", _row: "INTEGER" } as const;
export type Origin = TypedRow<typeof originColumns>;

/** What the steps of one load share. */
export class Loading {
  /** A row's `_file` is its place in this list. */
  readonly files: ReadFile[] = [];
  /** Kept with the tables, and repeated whenever they are used. The report shows them too. */
  readonly warnings = new Set<string>();
  /** What was taken from the data where the study is silent, in sentences. Kept like the warnings. */
  readonly guesses: string[] = [];
  /** The tables that hold files' cells as text. */
  readonly cellTables: string[] = [];
  private names = 0;

  constructor(
    readonly study: Study,
    readonly db: Database,
    /** The one folder that the database can reach. */
    readonly scratch: string,
  ) {}

  warn(message: string): void {
    this.warnings.add(message);
  }

  /** A name for a table or a scratch file that nothing else has. */
  fresh(prefix: string): string {
    return `${prefix}_${this.names++}`;
  }

  placeOf({ _file, _row }: Origin): Place {
    const { name, unit } = this.files[_file] as ReadFile;
    return { file: name, [unit]: _row ?? undefined };
  }

  /** The SQL for the name of the file whose number is in `column`. */
  fileNameSql(column = "_file"): string {
    return `([${this.files.map(({ name }) => literal(name))}]::varchar[])[${column} + 1]`;
  }

  setting(keys: Keys): Place | null {
    return placeInStudy(this.study, keys);
  }
}

/** Runs `work` with a database that spills to a scratch folder, and can touch no other. */
export function withLoading<T>(
  study: Study,
  work: (loading: Loading) => Promise<T>,
  memoryBytes = limits.memoryBytes,
): Promise<T> {
  return withScratch(study, async (scratch) => {
    const db = await Database.open({ memory_limit: `${memoryBytes}B`, temp_directory: join(scratch, "spill") });
    try {
      await db.run(`set allowed_directories = [${literal(scratch)}]; set enable_external_access = false`);
      return await work(new Loading(study, db, scratch));
    } catch (error) {
      throwIfOutOfMemory(error, null);
      throw error;
    } finally {
      db.close();
      study.log.progress(null);
    }
  });
}

/** As `withLoading`, first with less memory. If that runs out, `work` starts again, so it may change only its scratch folder. */
export async function withLeastMemory<T>(
  study: Study,
  fileBytes: number,
  work: (loading: Loading) => Promise<T>,
): Promise<T> {
  if (fileBytes > limits.firstAttemptFileBytes) return withLoading(study, work);
  try {
    return await withLoading(study, work, Math.min(limits.firstMemoryBytes, limits.memoryBytes));
  } catch (error) {
    if (!(error instanceof OutOfMemoryError)) throw error;
    return withLoading(study, work);
  }
}

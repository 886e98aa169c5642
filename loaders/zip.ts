import { crc32 } from "node:zlib";
import { type Entry, openPromise, type ZipFile } from "yauzl";
import { InputError, messageOf, quoted } from "../data/model/error.js";
import { unzstd } from "../runner/workspace/zstd.js";
import type { InputFile } from "./importer.js";

const gibibyte = 2 ** 30;
const zipLimits = { members: 1_000_000, memberBytes: 2 * gibibyte, totalBytes: 64 * gibibyte };

const zstandard = 93;

function damaged(file: InputFile, cause: unknown, member?: string): InputError {
  const what = member === undefined ? "this zip archive" : `its member ${quoted(member)}`;
  const problem = `${what} cannot be read (${messageOf(cause).replaceAll(file.path, file.name)}).`;
  return new InputError({ file: file.name }, problem, "It is damaged or was cut short: copy it again.");
}

async function listMembers(file: InputFile, archive: ZipFile): Promise<Map<string, Entry>> {
  const tooLarge = (problem: string): InputError =>
    new InputError({ file: file.name }, problem, "Split it into smaller archives, or leave out what is oversized.");
  if (archive.entryCount > zipLimits.members) {
    throw tooLarge(`it has ${archive.entryCount} members, and the limit is ${zipLimits.members}.`);
  }
  const entries = new Map<string, Entry>();
  let total = 0;
  for await (const entry of archive.eachEntry()) {
    // Inspect names members after users' ids, so yauzl's refusal of names such as `a/../b` is left off.
    const name = entry.fileNameRaw.toString();
    total += entry.uncompressedSize;
    if (entry.uncompressedSize > zipLimits.memberBytes) {
      const limit = `the limit is ${zipLimits.memberBytes / gibibyte} GiB`;
      throw tooLarge(`its member ${quoted(name)} unpacks to ${entry.uncompressedSize} bytes, and ${limit}.`);
    }
    if (total > zipLimits.totalBytes) {
      throw tooLarge(`it unpacks to more than the limit of ${zipLimits.totalBytes / gibibyte} GiB.`);
    }
    entries.delete(name);
    if (!name.endsWith("/")) entries.set(name, entry);
  }
  return entries;
}

/** A zip archive, read one member at a time: stored, deflate or Zstandard. Close it when done. */
export class Zip {
  private constructor(
    private readonly file: InputFile,
    private readonly archive: ZipFile,
    private readonly entries: Map<string, Entry>,
  ) {}

  static async open(file: InputFile): Promise<Zip> {
    let archive: ZipFile | undefined;
    try {
      archive = await openPromise(file.path, { autoClose: false, decodeStrings: false });
      return new Zip(file, archive, await listMembers(file, archive));
    } catch (cause) {
      archive?.close();
      throw cause instanceof InputError ? cause : damaged(file, cause);
    }
  }

  /** In the archive's order; of a repeated name, the last. They are unchecked: never use one as a path on disk. */
  get names(): string[] {
    return [...this.entries.keys()];
  }

  /** What the members unpack to, by the archive's own account. */
  get unpackedBytes(): number {
    return [...this.entries.values()].reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  }

  has(name: string): boolean {
    return this.entries.has(name);
  }

  /** A member's bytes, checked against the size and checksum that the archive declares. */
  async *read(name: string): AsyncGenerator<Uint8Array> {
    try {
      const entry = this.entries.get(name);
      if (!entry) throw new Error("it is absent");
      const chunks: AsyncIterable<Uint8Array> =
        entry.compressionMethod === zstandard
          ? unzstd(await this.archive.openReadStreamPromise(entry, { decodeFileData: false }))
          : await this.archive.openReadStreamPromise(entry);
      let size = 0;
      let checksum = 0;
      for await (const chunk of chunks) {
        size += chunk.length;
        if (size > entry.uncompressedSize) throw new Error("it is larger than it declares");
        if (chunk.length > 0) checksum = crc32(chunk, checksum);
        yield chunk;
      }
      if (size !== entry.uncompressedSize || checksum !== entry.crc32) throw new Error("its checksum is wrong");
    } catch (cause) {
      throw damaged(this.file, cause, name);
    }
  }

  close(): void {
    this.archive.close();
  }
}

import { constants, crc32, inflateRawSync } from "node:zlib";
import { type Entry, fromRandomAccessReaderPromise, type ZipFile } from "yauzl";
import { InputError, messageOf, quoted } from "../data/model/error.js";
import { unzstd } from "../runner/workspace/zstd.js";
import type { InputFile } from "./importer.js";
import { ZipReader } from "./zip-reader.js";

const gibibyte = 2 ** 30;
const zipLimits = { members: 1_000_000, memberBytes: 2 * gibibyte, totalBytes: 64 * gibibyte };

const deflate = 8;
const zstandard = 93;
/** Up to this size, setting up streams for a member would take longer than unpacking it. */
const smallMemberBytes = 2 ** 20;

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
    private readonly reader: ZipReader,
    private readonly archive: ZipFile,
    private readonly entries: Map<string, Entry>,
  ) {}

  static async open(file: InputFile): Promise<Zip> {
    let reader: ZipReader | undefined;
    try {
      reader = new ZipReader(file.path);
      const options = { autoClose: false, decodeStrings: false };
      const archive = await fromRandomAccessReaderPromise(reader, reader.size, options);
      return new Zip(file, reader, archive, await listMembers(file, archive));
    } catch (cause) {
      reader?.close();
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
      let size = 0;
      let checksum = 0;
      for await (const chunk of await this.unpack(entry)) {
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

  private async unpack(entry: Entry): Promise<AsyncIterable<Uint8Array> | Uint8Array[]> {
    const { compressionMethod: method, compressedSize, uncompressedSize } = entry;
    if (
      Math.max(compressedSize, uncompressedSize) > smallMemberBytes ||
      entry.isEncrypted() ||
      ![deflate, zstandard].includes(method)
    ) {
      if (method !== zstandard) return this.archive.openReadStreamPromise(entry);
      return unzstd(await this.archive.openReadStreamPromise(entry, { decodeFileData: false }));
    }
    const { fileDataStart } = await this.archive.readLocalFileHeaderPromise(entry, { minimal: true });
    const packed = this.reader.bytesAt(fileDataStart, compressedSize);
    if (method === zstandard) return unzstd([packed], uncompressedSize);
    // With room for the whole member, there are no pieces to join.
    const chunkSize = Math.max(uncompressedSize + 1, constants.Z_MIN_CHUNK);
    return [inflateRawSync(packed, { maxOutputLength: uncompressedSize + 1, chunkSize })];
  }

  close(): void {
    this.archive.close();
  }
}

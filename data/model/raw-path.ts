/** Where a source is under a report's `raw/`. Two downloads can have one name, so each lies under its digest. */
export function rawPath(
  name: string,
  { url, sha256 }: { url?: string | null | undefined; sha256: string | null },
): string {
  return url ? `downloads/${sha256}/${name}` : name;
}

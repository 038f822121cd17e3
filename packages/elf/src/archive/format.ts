/**
 * An `ar` archive is a signature and then members, each a header of padded text
 * and its contents, at an even offset. In the GNU format, two members come first
 * that are no files: the symbol index, and the names that a header cannot hold.
 */
export const signature = "!<arch>\n";
export const thinSignature = "!<thin>\n";

/** The fields of a member's header, and their widths. */
const widths = { name: 16, time: 12, user: 6, group: 6, mode: 8, size: 10 };
const headerEnd = "`\n";
export const headerSize = 60;

export type MemberHeader = Record<keyof typeof widths, string>;

export const indexName = "/";
export const wideIndexName = "/SYM64/";
export const longNamesName = "//";

export interface Member {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export function encodeHeader(header: Partial<MemberHeader>): Uint8Array {
  const bytes = new Uint8Array(headerSize).fill(" ".charCodeAt(0));
  const encoder = new TextEncoder();

  let at = 0;
  for (const [field, width] of Object.entries(widths)) {
    bytes.set(encoder.encode(header[field as keyof MemberHeader]), at);
    at += width;
  }
  bytes.set(encoder.encode(headerEnd), at);
  return bytes;
}

/** The two fields that a reader needs, unless these bytes are no header. */
export function decodeHeader(
  bytes: Uint8Array,
): { name: string; size: number } | undefined {
  const endAt = headerSize - headerEnd.length;
  const name = textOf(bytes.subarray(0, widths.name)).trimEnd();
  const size = textOf(bytes.subarray(endAt - widths.size, endAt));

  const isHeader =
    textOf(bytes.subarray(endAt)) === headerEnd && /^\d+ *$/.test(size);
  return isHeader ? { name, size: Number(size) } : undefined;
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function textOf(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

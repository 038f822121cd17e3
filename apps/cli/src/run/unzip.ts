/** Reads a zip archive. This is a bundle of its own, which only a run with a `.npz` file loads. */
import AdmZip from "adm-zip";

export interface ZipMember {
  readonly name: string;
  /** Inflated, as the archive states it. `read` refuses to inflate more. */
  readonly size: number;
  /** Verifies the checksum. */
  read(): Uint8Array;
}

export function zipMembers(file: Uint8Array): ZipMember[] {
  const buffer = Buffer.from(file.buffer, file.byteOffset, file.length);
  return new AdmZip(buffer).getEntries().map((entry) => ({
    name: entry.entryName,
    size: entry.header.size,
    read: () => entry.getData(),
  }));
}

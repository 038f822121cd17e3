/** An executable's disassembly, which stands in for its source: each instruction has a line of it. */
import { Image } from "@linx/blocks";
import {
  lastAtOrBefore,
  SourceFile,
  type SourceLocation,
  type Span,
} from "@linx/diagnostics";
import { type ListingRow, listingOf } from "@linx/disassembler";
import { readElf } from "@linx/elf";
import type { ExecutableFile } from "../protocol/messages.ts";
import { sourceName } from "./program.ts";

/** A row with an address. Its span leaves out the address and the comment. */
export interface CodeRow extends Span {
  readonly address: number;
  readonly line: number;
  readonly isHead: boolean;
}

export class Listing {
  static #latest: Listing | undefined;

  readonly executable: ExecutableFile;
  readonly image: Image;
  readonly file: SourceFile;
  /** In order of address, and so of line. */
  readonly rows: readonly CodeRow[];

  /** Each question brings a copy of the executable, which is read only once. */
  static of(executable: ExecutableFile): Listing {
    if (Listing.#latest?.executable.id !== executable.id)
      Listing.#latest = new Listing(executable);
    return Listing.#latest;
  }

  private constructor(executable: ExecutableFile) {
    const read = readElf(executable.bytes);
    if ("error" in read) throw new Error(read.error);

    this.executable = executable;
    this.image = new Image(read.file);
    // The bytes have a panel of their own.
    const rows = listingOf(this.image, { omitsBytes: true }).slice(1);
    this.file = new SourceFile(
      sourceName,
      rows.map(({ text }) => text).join("\n"),
    );
    this.rows = codeRowsOf(rows);
  }

  /** Absent outside the code. */
  placeAt(address: number): SourceLocation | undefined {
    const row = this.#rowAt(address);
    return row && this.file.locate(row);
  }

  lineAt(address: number): number | undefined {
    return this.#rowAt(address)?.line;
  }

  /** The first at or after a line. */
  rowFrom(line: number): CodeRow | undefined {
    return this.rows[lastAtOrBefore(this.rows, line - 1, (at) => at.line) + 1];
  }

  #rowAt(address: number): CodeRow | undefined {
    return this.image.sectionAt(address)
      ? this.rows[lastAtOrBefore(this.rows, address, (at) => at.address)]
      : undefined;
  }
}

function codeRowsOf(rows: readonly ListingRow[]): CodeRow[] {
  let next = 0;
  return rows.flatMap(({ text, code }, at) => {
    const offset = next;
    next += text.length + 1;
    if (!code) return [];

    const { address, column, isHead } = code;
    const comment = text.indexOf("  # ", column);
    const end = offset + (comment < 0 ? text.length : comment);
    return { address, line: at + 1, isHead, start: offset + column, end };
  });
}

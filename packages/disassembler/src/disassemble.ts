/** An object or executable as text. */
import { Image } from "@linx/blocks";
import { sizeText } from "@linx/diagnostics";
import type { ElfFile, Section } from "@linx/elf";
import { writeAssembly } from "./assembly/write.ts";
import { LineTable, type SourceReader, sourceNotes } from "./line-table.ts";
import { listingOf } from "./listing.ts";
import { printable } from "./raw-text.ts";
import {
  contents,
  relocationTable,
  sectionTable,
  symbolTable,
} from "./tables.ts";

/** `lines` and `source` go with the code. `assembly` goes with nothing else. */
export const parts = [
  "sections",
  "symbols",
  "relocations",
  "contents",
  "code",
  "lines",
  "source",
  "assembly",
] as const;

export type Part = (typeof parts)[number];

export interface Subject {
  readonly name: string;
  readonly file: ElfFile;
  /** What it was read from. */
  readonly bytes: Uint8Array;
}

export interface Disassembly {
  /** Absent if there would be too much of it. */
  readonly text?: string;
  /** What the text lacks, or why there is none. */
  readonly problems: readonly string[];
}

/** With more, the text would pass V8's limit on the length of a string. */
const maxCode = 8 * 2 ** 20;
const maxContents = 32 * 2 ** 20;

export function disassemble(
  subject: Subject,
  shown: readonly Part[] = [],
  read?: SourceReader,
): Disassembly {
  const { name, file, bytes } = subject;
  const image = new Image(file);
  const has = (...wanted: Part[]): boolean =>
    wanted.some((part) => shown.includes(part));
  const hasCode = shown.length === 0 || has("code", "lines", "source");

  const code = image.sections.map(({ section }) => section);
  const excess =
    ((hasCode || has("assembly")) && excessOf(code, maxCode, "code")) ||
    (has("contents", "assembly") &&
      excessOf(file.sections, maxContents, "contents"));
  if (excess) return { problems: [excess] };

  if (has("assembly")) {
    const { lines, losses } = writeAssembly(file, image);
    return { text: textOf(lines), problems: losses };
  }

  const table = has("lines", "source") ? new LineTable(file, image) : undefined;
  const notes =
    table && sourceNotes(table, has("lines"), has("source") ? read : undefined);
  // The listing shows the relocations of the code.
  const relocated = file.sections.filter(
    ({ flags }) => !(hasCode && flags.execute),
  );

  const lines = [
    [`${name}:     file format elf64-linx`, `Dialect: ${file.dialect}`],
    has("sections") ? sectionTable(file, bytes) : [],
    has("symbols") ? symbolTable(file) : [],
    has("relocations")
      ? relocated.flatMap((each) =>
          relocationTable(each, image.isa.dialect.relocations),
        )
      : [],
    has("contents") ? ["", ...file.sections.flatMap(contents)] : [],
    hasCode ? listingOf(image, { notes }).map(({ text }) => text) : [],
  ];
  return {
    text: textOf(lines.flat()),
    problems: table?.damage
      ? [`the line table cannot be read: ${table.damage}`]
      : [],
  };
}

function excessOf(
  sections: readonly Section[],
  limit: number,
  what: string,
): string | undefined {
  const size = sections.reduce((sum, { bytes }) => sum + bytes.length, 0);
  return size > limit
    ? `at most ${limit / 2 ** 20} MiB of ${what} can be printed, and the file has ${sizeText(size)}`
    : undefined;
}

function textOf(lines: readonly string[]): string {
  return `${lines.map(printable).join("\n")}\n`;
}

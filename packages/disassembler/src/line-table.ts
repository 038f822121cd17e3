/** From addresses of an image to lines of source. */
import type { Image } from "@linx/blocks";
import { getOrInsert, lastAtOrBefore } from "@linx/diagnostics";
import { type ElfFile, type LineCall, readLines } from "@linx/elf";

/** The code from `address` up to `end`, which comes from one line. */
export interface SourceLine {
  readonly address: number;
  readonly end: number;
  readonly file: string;
  readonly line: number;
  readonly isStatement: boolean;
  readonly caller?: LineCall;
}

export class LineTable {
  /** In order of address. Empty for a file that has no line table. */
  readonly lines: readonly SourceLine[];
  /** Why part of the table cannot be read. */
  readonly damage: string | undefined;

  constructor(file: ElfFile, image: Image) {
    const { ranges, damage } = readLines(file);
    const bases = new Map(
      image.sections.map(({ section, address }) => [section, address]),
    );

    this.damage = damage;
    this.lines = ranges
      .map(({ section, start, end, ...source }) => {
        const base = bases.get(section) ?? 0;
        return { address: base + start, end: base + end, ...source };
      })
      .sort((a, b) => a.address - b.address);
  }

  lineAt(address: number): SourceLine | undefined {
    const { lines } = this;
    const found = lines[lastAtOrBefore(lines, address, (at) => at.address)];
    return found && address < found.end ? found : undefined;
  }
}

/** The text of a file that a line table names, if it can be had. */
export type SourceReader = (path: string) => string | undefined;

/** The comments before the code at an address. */
export type SourceNotes = (address: number) => string[];

/** The comments of `-l` and `-S`. There are none while the line stays the same. `file:line` stands in for text that cannot be read. */
export function sourceNotes(
  table: LineTable,
  showsPlaces: boolean,
  read?: SourceReader,
): SourceNotes {
  const texts = new Map<string, readonly string[]>();
  const linesOf = (file: string): string[] =>
    read?.(file)?.split(/\r\n?|\n/) ?? [];
  let current: SourceLine | undefined;

  return (address) => {
    const last = current;
    current = table.lineAt(address);
    if (!current) return [];

    const { file, line } = current;
    if (last?.line === line && last.file === file) return [];

    const text = getOrInsert(texts, file, linesOf)[line - 1];
    const place = `# ${file}:${line}`;
    if (text === undefined) return [place];
    return [...(showsPlaces ? [place] : []), `# ${text}`.trimEnd()];
  };
}

/** The comments that `-l` and `-S` put before the code of each line. */
import { getOrInsert } from "@linx/diagnostics";
import type { LineTable, SourceLine } from "./line-table.ts";

/** The text of a file that a line table names, if it can be had. */
export type SourceReader = (path: string) => string | undefined;

/** The comments before the code at an address. */
export type SourceNotes = (address: number) => string[];

/** There are none while the line stays the same. `file:line` stands in for text that cannot be read. */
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

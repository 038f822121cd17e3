/** The comments that `-l` and `-S` put before the code of each line. */
import type { LineTable, SourceLine } from "./line-table.ts";

/** The text of a file that a line table names, if it can be had. */
export type SourceReader = (path: string) => string | undefined;

export class SourceNotes {
  readonly #table: LineTable;
  readonly #showsPlaces: boolean;
  readonly #read: SourceReader | undefined;
  readonly #texts = new Map<string, readonly string[]>();
  #last: SourceLine | undefined;

  constructor(table: LineTable, showsPlaces: boolean, read?: SourceReader) {
    this.#table = table;
    this.#showsPlaces = showsPlaces;
    this.#read = read;
  }

  /** Nothing while the line stays the same. A place stands in for text that cannot be had. */
  before(address: number): string[] {
    const last = this.#last;
    const source = this.#table.lineAt(address);
    this.#last = source;
    if (!source || (last?.line === source.line && last.file === source.file))
      return [];

    const text = this.#linesOf(source.file)[source.line - 1];
    const place = `# ${source.file}:${source.line}`;
    if (text === undefined) return [place];
    return [...(this.#showsPlaces ? [place] : []), `# ${text}`.trimEnd()];
  }

  #linesOf(file: string): readonly string[] {
    const lines =
      this.#texts.get(file) ?? this.#read?.(file)?.split(/\r\n?|\n/) ?? [];
    this.#texts.set(file, lines);
    return lines;
  }
}

import type { SourceLocation } from "./diagnostic.ts";
import { lastAtOrBefore } from "./sorted.ts";

/** A run of characters in a source text, end exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Of a longer line, an excerpt has only `margin` characters on each side of its column. */
export const maxExcerptLength = 1000;
const margin = 160;

/** A source text that can turn offsets into lines and columns. */
export class SourceFile {
  readonly name: string;
  readonly text: string;
  #lineStarts: number[] | undefined;

  constructor(name: string, text: string) {
    this.name = name;
    this.text = text;
  }

  /** A span of several lines is cut to its first. */
  locate({ start, end }: Span): SourceLocation {
    const line = this.lineAt(start);
    const lineStart = this.#starts()[line - 1] ?? 0;
    const text = this.textOf(line) ?? "";
    const offset = start - lineStart;
    const location = {
      file: this.name,
      line,
      column: offset + 1,
      length: Math.max(1, Math.min(end, lineStart + text.length) - start),
      excerpt: text,
    };
    if (text.length <= maxExcerptLength) return location;

    const from = Math.max(0, offset - margin);
    const excerpt = text.slice(from, offset + margin);
    return { ...location, excerpt, excerptColumn: from + 1 };
  }

  lineAt(offset: number): number {
    return lastAtOrBefore(this.#starts(), offset, (start) => start) + 1;
  }

  /** Without its line break. */
  textOf(line: number): string | undefined {
    const [start, end] = this.#starts().slice(line - 1, line + 1);
    if (start === undefined) return undefined;
    if (end === undefined) return this.text.slice(start);

    const isCrlf = this.text.startsWith("\r\n", end - 2) && end - start > 1;
    return this.text.slice(start, end - (isCrlf ? 2 : 1));
  }

  #starts(): number[] {
    this.#lineStarts ??= findLineStarts(this.text);
    return this.#lineStarts;
  }
}

function findLineStarts(text: string): number[] {
  const breaks = text.matchAll(/\r\n?|\n/g);
  return [0, ...Array.from(breaks, (found) => found.index + found[0].length)];
}

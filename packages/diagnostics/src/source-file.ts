import type { SourceLocation } from "./diagnostic.ts";
import { lastAtOrBefore } from "./sorted.ts";

/** A run of characters in a source text, end exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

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
    const excerpt = this.textOf(line) ?? "";

    return {
      file: this.name,
      line,
      column: start - lineStart + 1,
      length: Math.max(1, Math.min(end, lineStart + excerpt.length) - start),
      excerpt,
    };
  }

  lineAt(offset: number): number {
    return lastAtOrBefore(this.#starts(), offset, (start) => start) + 1;
  }

  /** Without its line break. */
  textOf(line: number): string | undefined {
    const [start, end] = this.#starts().slice(line - 1, line + 1);
    if (start === undefined) return undefined;
    return this.text.slice(start, end).replace(/[\r\n]+$/, "");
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

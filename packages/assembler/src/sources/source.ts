/**
 * A text that the assembler reads: a file, or one expansion of a body. Each has
 * a range of positions of its own, so a span alone tells which text it is in.
 */
import type { SourceFile, Span } from "@linx/diagnostics";

/** The statement that brought a text in. */
export interface Origin {
  readonly span: Span;
  /** For a label on it, such as "included from here". */
  readonly message: string;
}

interface Placed {
  readonly text: string;
  /** The position of its first character. */
  readonly base: number;
  /** Absent from the main file. */
  readonly origin?: Origin;
}

export interface FileSource extends Placed {
  readonly file: SourceFile;
}

export interface Expansion extends Placed {
  /** Where a part of the text, given by offsets, stands in the body. */
  readonly inBody: (part: Span) => Span;
}

export type Source = FileSource | Expansion;

/** The texts that are being read: the main file, and above it each include and expansion. */
import type { Span } from "@linx/diagnostics";
import { type Name, Parser } from "@linx/parser";
import { Refusal } from "../problems.ts";
import type { Source } from "../sources/source.ts";
import { Conditions } from "./conditions.ts";

export const maxDepth = 256;

/** A body that is being skipped, up to the directive that closes it. */
export interface Recording {
  readonly opener: Name;
  readonly start: number;
  /** The directives that open a body with the same closer, and that closer. */
  readonly openers: readonly string[];
  readonly closer: string;
  depth: number;
  /** What to do with the body. Absent if its first line was refused. */
  use?: (body: Span) => void;
}

export interface Iterations {
  /** The text of the next iteration of a `.rept` or `.irp`, if there is one. */
  next(): Source | undefined;
  /** A lower bound on how often the body is still read, this iteration included. */
  readonly certain?: () => number;
}

export class Frame {
  readonly source: Source;
  readonly parser: Parser;
  readonly iterations: Iterations | undefined;
  readonly conditions = new Conditions();
  recording: Recording | undefined;

  constructor(source: Source, iterations?: Iterations) {
    this.source = source;
    this.parser = new Parser(source.text, source.base);
    this.iterations = iterations;
  }
}

export class InputStack {
  readonly #frames: Frame[] = [];
  /** The text from which the next statement comes. */
  top: Frame | undefined;

  push(source: Source, iterations?: Iterations): void {
    const { origin } = source;
    if (origin && this.#frames.length > maxDepth) {
      const message = `macros, repetitions and includes nest more than ${maxDepth} deep`;
      throw new Refusal({ code: "limit", message, span: origin.span });
    }
    this.top = new Frame(source, iterations);
    this.#frames.push(this.top);
  }

  repeat(iterations: Iterations | undefined): void {
    const source = iterations?.next();
    if (source) this.push(source, iterations);
  }

  pop(): void {
    this.#truncate(this.#frames.length - 1);
  }

  /** Leaves the innermost expansion, and tells whether there was one. */
  exit(): boolean {
    const index = this.#frames.findLastIndex(
      ({ source }) => "inBody" in source,
    );
    if (index >= 0) this.#truncate(index);
    return index >= 0;
  }

  clear(): void {
    this.#truncate(0);
  }

  #truncate(length: number): void {
    this.#frames.length = Math.max(0, length);
    this.top = this.#frames.at(-1);
  }
}

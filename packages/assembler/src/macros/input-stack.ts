/** The texts that are being read: the main file, and above it each include and expansion. */
import type { Span } from "@linx/diagnostics";
import { type Name, Parser } from "@linx/parser";
import { Refusal } from "../problems.ts";
import type { Source } from "../sources/source.ts";
import { Conditions } from "./conditions.ts";

const maxDepth = 256;

/** A body that is being passed over, up to the directive that closes it. */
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

export interface Rounds {
  /** Gives the text of the next round of a repetition, if there is one. */
  next(): Source | undefined;
  /** How often that same text is sure to be read, from the present round on. */
  readonly certain?: () => number;
}

export class Frame {
  readonly source: Source;
  readonly parser: Parser;
  readonly rounds: Rounds | undefined;
  readonly conditions = new Conditions();
  recording: Recording | undefined;

  constructor(source: Source, rounds?: Rounds) {
    this.source = source;
    this.parser = new Parser(source.text, source.base);
    this.rounds = rounds;
  }
}

export class InputStack {
  readonly #frames: Frame[] = [];
  /** The text from which the next statement comes. */
  top: Frame | undefined;

  push(source: Source, rounds?: Rounds): void {
    const { origin } = source;
    if (origin && this.#frames.length > maxDepth) {
      const message = `macros, repetitions and includes nest more than ${maxDepth} deep`;
      throw new Refusal({ code: "limit", message, span: origin.span });
    }
    this.top = new Frame(source, rounds);
    this.#frames.push(this.top);
  }

  repeat(rounds: Rounds | undefined): void {
    const source = rounds?.next();
    if (source) this.push(source, rounds);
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

/** The texts that are being read: the main file, and above it each include and expansion. */
import type { Span } from "@linx/diagnostics";
import { type Name, Parser } from "@linx/parser";
import { Refusal } from "../problems.ts";
import type { Source } from "../sources/source.ts";
import { Conditions } from "./conditions.ts";

export const maxDepth = 256;

/**
 * A macro that calls itself once a level makes few calls, and one that calls itself twice passes
 * the limit on expansions within 20 levels. So many calls that are deeper show a runaway,
 * seconds before that limit would.
 */
const shallowLevels = 20;
const maxDeepCalls = 10_000;

/** A call of a macro, among the calls of the same macro that enclose it. */
interface Recursion {
  readonly macro: string;
  readonly level: number;
  /** Shared by all the levels. */
  readonly total: { deepCalls: number };
}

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
  recursion: Recursion | undefined;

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

  push(source: Source, iterations?: Iterations): Frame {
    const { origin } = source;
    if (origin && this.#frames.length > maxDepth) {
      const message = `macros, repetitions and includes nest more than ${maxDepth} deep`;
      throw new Refusal({ code: "limit", message, span: origin.span });
    }
    this.top = new Frame(source, iterations);
    this.#frames.push(this.top);
    return this.top;
  }

  pushCall(expansion: Source, name: Name): void {
    const macro = name.name.toLowerCase();
    const { level = 0, total = { deepCalls: 0 } } =
      this.#frames.findLast(({ recursion }) => recursion?.macro === macro)
        ?.recursion ?? {};
    if (level >= shallowLevels && ++total.deepCalls > maxDeepCalls) {
      const message = `\`${name.name}\` calls itself more than ${maxDeepCalls} times from ${shallowLevels} or more levels deep`;
      throw new Refusal({ code: "limit", message, span: name });
    }
    this.push(expansion).recursion = { macro, level: level + 1, total };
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

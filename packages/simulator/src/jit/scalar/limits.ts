/**
 * The conditions under which an access, or a write of sp, is left to the interpreter.
 *
 * Memory has an unmapped gap between the heap and the stack, whose ends move. A region is first
 * translated on a guess that takes one comparison with constants: each access goes to the side to
 * which it has gone so far, and neither side has grown. Once the guess has failed often
 * enough, the region is translated again to test against the gap as it is.
 */
import { builders, type Expression, type ExpressionLike } from "@linx/isa";
import type { Focus } from "../../execute/observer.ts";
import type { AccessKind, Memory } from "../../state/memory.ts";
import { limitSlots } from "../../state/memory-map.ts";
import type { JitContext } from "../host.ts";
import type { Value, Values } from "../ir/values.ts";
import type { RegisterFile } from "./registers.ts";
import type { Check } from "./statements.ts";

const { add, and, geU, ltS, ltU, sub } = builders;

/** So many bytes from a guest address. */
export type Span = readonly [start: ExpressionLike, length: ExpressionLike];

export class Limits {
  readonly isGuess: boolean;
  readonly #memory: Memory;
  readonly #watched: Focus["accesses"] | undefined;
  readonly #values: Values;
  readonly #gap: Span;
  readonly #stackLimit: Value;

  /** Loads the limits at the region's entry. Only the interpreter moves them. */
  constructor(file: RegisterFile, context: JitContext, isGuess: boolean) {
    const gapStart = file.loadSlot(limitSlots.gapStart);
    this.isGuess = isGuess;
    this.#memory = context.machine.memory;
    this.#watched = context.observers.focus?.accesses;
    this.#values = file.values;
    this.#gap = [gapStart, sub(file.loadSlot(limitSlots.gapEnd), gapStart)];
    this.#stackLimit = file.loadSlot(limitSlots.stack);
  }

  failuresOf({ access, inputs, start, end, place }: Check): Value[] {
    const span: Span = [add(inputs[0], start), end - start];
    const { gap, stackLimit } = this.#memory;
    const plain = this.#memory.plainRange(access);
    const guessed =
      place === "stack"
        ? leaves(span, Math.max(plain.start, stackLimit), plain.end)
        : leaves(span, plain.start, gap.start);

    // A constant address that is mapped now stays so.
    const isEnough =
      place !== "anywhere" || this.#possible(guessed).length === 0;
    return isEnough
      ? this.#possible([...guessed, ...this.#watching(access, span)])
      : this.failuresOfSpan(access, span);
  }

  /** With no guess. */
  failuresOfSpan(access: AccessKind, span: Span): Value[] {
    const { start, end } = this.#memory.plainRange(access);
    return this.#possible([
      ...leaves(span, start, end),
      overlap(span, this.#gap),
      ...this.#watching(access, span),
    ]);
  }

  /** Whether sp goes below the stack's limit from above it. */
  crossesStackLimit(from: Value, to: Value): Value {
    const limit = this.#stackLimit;
    return this.#values.of(and(ltS(to, limit), geU(from, limit)));
  }

  #watching(access: AccessKind, span: Span): Expression[] {
    const ranges = this.#watched?.[access] ?? [];
    return ranges.map(({ start, end }) => overlap(span, [start, end - start]));
  }

  #possible(conditions: readonly Expression[]): Value[] {
    return conditions
      .map((condition) => this.#values.of(condition))
      .filter((value) => value.op !== "constant" || value.value !== 0n);
  }
}

/** One of these holds if the span leaves a range. With a constant length, one unsigned comparison is left. */
function leaves([at, length]: Span, start: number, end: number): Expression[] {
  const size = Math.max(0, end - start);
  return [ltU(size, length), ltU(sub(size, length), sub(at, start))];
}

/** It may hold for an empty span too. */
export function overlap([a, aLength]: Span, [b, bLength]: Span): Expression {
  const last = add(a, sub(aLength, 1));
  return ltU(sub(last, b), add(bLength, sub(aLength, 1)));
}

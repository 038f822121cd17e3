/** The instructions that a statement stands for. */
import type { Span } from "@linx/diagnostics";
import type { Side } from "@linx/isa";
import type {
  Expression,
  InstructionStatement,
  Name,
  Operand,
} from "@linx/parser";
import type { Mismatch } from "../matching/mismatch.ts";

/** Its span is the part of the statement that it comes from. */
export interface ExpandedInstruction extends InstructionStatement {
  /** Where its inputs and its output are written, for a descriptor of a one-line header. */
  readonly sides?: Readonly<Record<Side, Span>>;
  /** Checks a fixup's value, where the statement allows less than the field holds. */
  readonly check?: (value: bigint) => Mismatch | undefined;
  /** Whether a pseudo-instruction has chosen its operands. */
  readonly isOfPseudo?: boolean;
}

type Extras = Pick<ExpandedInstruction, "sides" | "check" | "isOfPseudo">;

/** All are made here, so that V8 gives them one hidden class. A copy by `...` would have another. */
export function expanded(
  mnemonic: string | Name,
  operands: readonly Operand[],
  span: Span,
  { sides, check, isOfPseudo }: Extras = {},
): ExpandedInstruction {
  const { start, end } = span;
  return {
    kind: "instruction",
    mnemonic: typeof mnemonic === "string" ? nameAt(mnemonic, span) : mnemonic,
    operands,
    start,
    end,
    sides,
    check,
    isOfPseudo,
  };
}

/** A word that the source implies at `span`. */
export function nameAt(name: string, { start, end }: Span): Name {
  return { kind: "name", name, start, end };
}

export function numberAt(value: bigint, { start, end }: Span): Expression {
  return { kind: "number", value, start, end };
}

/** From the first of some spans to the last, which are in the order of the source. */
export function cover(spans: readonly Span[]): Span | undefined {
  const [first, last] = [spans[0], spans.at(-1)];
  return first && last && { start: first.start, end: last.end };
}

/** The state of matching one statement: how many operands have been read, and the bits and fixups so far. */
import type { Span } from "@linx/diagnostics";
import type { Bits } from "@linx/isa";
import type { Expression, InstructionStatement, Operand } from "@linx/parser";
import type { Failures } from "./failures.ts";
import type { NamedOperand } from "./named-values.ts";
import type { Slot } from "./slot.ts";

/** The value of an expression, if it is known already. */
export type Constant = (expression: Expression) => bigint | undefined;

/** An immediate whose value is not known yet. Its field is zero. */
export interface OperandFixup {
  readonly slot: Slot;
  readonly expression: Expression;
}

/** Takes operands from a reading, and tells whether they were what it wants. */
export type Reader = (reading: Reading) => boolean;

/** What a reader changes, and so what has to be put back before another is tried. */
export interface Progress extends Bits {
  next: number;
  fixups: readonly OperandFixup[];
  names: readonly NamedOperand[];
}

const none: readonly never[] = [];

export class Reading implements Progress {
  readonly constant: Constant;
  /** Absent until a statement is known to fail, and is read again to learn why. */
  readonly failures: Failures | undefined;

  /** The statement or the pair of brackets that is being read, and its operands. */
  list: Span;
  operands: readonly Operand[];

  low = 0;
  high = 0;
  next = 0;
  fixups: readonly OperandFixup[] = none;
  names: readonly NamedOperand[] = none;

  constructor(
    statement: InstructionStatement,
    constant: Constant,
    failures: Failures | undefined,
  ) {
    this.constant = constant;
    this.failures = failures;
    this.list = statement;
    this.operands = statement.operands;
  }

  /** Consumes the next operand. It advances even past the end. */
  take(): Operand | undefined {
    const index = this.next++;
    return index < this.operands.length ? this.operands[index] : undefined;
  }

  /** Where an operand that is missing would stand. */
  get end(): Span {
    const { end } = this.list;
    const isInBrackets = "items" in this.list;
    return { start: isInBrackets ? end - 1 : end, end };
  }

  /** Fails, and records what was expected at `span`. No description means that nothing more was. */
  expect(span: Span | undefined, description?: string): false {
    this.failures?.expect(span ?? this.end, description);
    return false;
  }

  restart({ low, high }: Bits): void {
    this.low = low;
    this.high = high;
    this.next = 0;
    this.fixups = none;
    this.names = none;
  }

  save(): Progress {
    const { low, high, next, fixups, names } = this;
    return { low, high, next, fixups, names };
  }

  restore({ low, high, next, fixups, names }: Progress): void {
    this.low = low;
    this.high = high;
    this.next = next;
    this.fixups = fixups;
    this.names = names;
  }
}

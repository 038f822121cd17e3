/** The exceptions by which an instruction leaves the normal flow: a trap, an exit, or a limit. */
import type { Mark } from "@linx/blocks";
import type { ExceptionName, RuleCode, Violation } from "@linx/isa";

/** A broken rule, or one of the causes that only a running program can meet. */
// biome-ignore format: a line per sort
export type TrapCode =
  | RuleCode
  | "memory" | "breakpoint" | "assert" | "privilege"
  | "context" | "endless-wait" | "host-call" | "unsupported";

/** A trap as a handler sees it. */
export interface Exception {
  readonly name: ExceptionName;
  /** TRAPARG0. */
  readonly argument?: bigint;
  /** TRAPNO.CAUSE, where the instruction returns it. */
  readonly cause?: number;
}

export class Trap extends Error {
  readonly code: TrapCode;
  /** The earlier instruction that caused it, if one did. */
  readonly earlier: readonly Mark[];
  /** Where in a separated body it happened, if it did there. */
  inBody?: { readonly address: number; readonly note: string };
  readonly notes: string[] = [];
  help?: string;
  /**
   * What a handler sees. By default a broken rule raises the exception that the specification
   * gives it, and any other trap ends the run.
   */
  exception?: Exception;

  constructor(code: TrapCode, message: string, cause?: Mark) {
    super(message);
    this.code = code;
    this.earlier = cause ? [cause] : [];
  }

  /** A rule that the validator checks too, in the same words. */
  static of(
    { code, message, help, notes = [] }: Violation,
    cause?: Mark,
  ): Trap {
    return Object.assign(new Trap(code, message, cause), {
      help,
      notes: [...notes],
    });
  }

  /** Says at which instruction of a body it happened, and in which lane. */
  inLane(address: number, lane: string): this {
    this.inBody = { address, note: `in ${lane}` };
    return this;
  }

  noting(note: string): this {
    this.notes.push(note);
    return this;
  }

  raising(name: ExceptionName, argument?: bigint, cause?: number): this {
    this.exception = { name, argument, cause };
    return this;
  }

  /** Whether a block with a fixup goes on there. */
  get allowsFixup(): boolean {
    return ["memory", "assert", "C35", "C36"].includes(this.code);
  }
}

export function unsupported(what: string): Trap {
  return new Trap("unsupported", `the simulator does not support ${what} yet`);
}

export class Exit extends Error {
  readonly status: number;

  constructor(status: number) {
    super(`exit ${status}`);
    this.status = status;
  }
}

/** A group has run more instructions than the limit of the run allows. */
export class GroupLimitReached extends Error {}

/** The breakpoints and watchpoints of a debugger, which outlast its runs. */
import type { DataType } from "@linx/isa";

interface Common {
  readonly number: number;
  /** It is deleted once it has stopped the program. */
  readonly isTemporary: boolean;
  isEnabled: boolean;
  /** It may inspect the program. In a body it is asked for each lane that takes part. */
  condition?: (lane: number) => boolean;
  /** How often it has stopped the program. */
  stops: number;
  /** How many more of its hits the program runs past, going forward. */
  ignores: number;
}

export interface Breakpoint extends Common {
  readonly kind: "break";
  readonly addresses: readonly number[];
}

export interface Watchpoint extends Common {
  /** `change` ignores a store of the value that was already there. */
  readonly kind: "change" | "read" | "access";
  readonly address: number;
  /** Its elements must be whole bytes. */
  readonly type: DataType;
  readonly count: number;
  /** What the user has called it, and one of its elements, such as `x[3]`. */
  readonly text: string;
  readonly nameOf: (index: number) => string;
}

export type Point = Breakpoint | Watchpoint;

/** Counts a hit against those that are to be ignored. */
export function isIgnored(point: Point): boolean {
  if (point.ignores === 0) return false;
  point.ignores -= 1;
  return true;
}

export class Breakpoints {
  /** In order of number. */
  all: readonly Point[] = [];
  #next = 1;

  /** The addresses are those that `Code.stopAt` gives. */
  breakAt(addresses: readonly number[], isTemporary = false): Breakpoint {
    return this.#add({
      ...this.#common(isTemporary),
      kind: "break",
      addresses,
    });
  }

  /** One for the debugger's own use, which takes no number from the user's. */
  hiddenAt(addresses: readonly number[]): Breakpoint {
    const point = this.breakAt(addresses);
    this.#next -= 1;
    return point;
  }

  watch(what: Omit<Watchpoint, keyof Common>): Watchpoint {
    return this.#add({ ...this.#common(false), ...what });
  }

  delete(point: Point): void {
    this.all = this.all.filter((other) => other !== point);
  }

  #common(isTemporary: boolean): Common {
    return {
      number: this.#next++,
      isTemporary,
      isEnabled: true,
      stops: 0,
      ignores: 0,
    };
  }

  #add<Added extends Point>(point: Added): Added {
    this.all = [...this.all, point];
    return point;
  }
}

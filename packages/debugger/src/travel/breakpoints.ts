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
}

export type Point = Breakpoint | Watchpoint;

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

  watch(what: Omit<Watchpoint, keyof Common>): Watchpoint {
    return this.#add({ ...this.#common(false), ...what });
  }

  delete(point: Point): void {
    this.all = this.all.filter((other) => other !== point);
  }

  #common(isTemporary: boolean): Common {
    return { number: this.#next++, isTemporary, isEnabled: true, stops: 0 };
  }

  #add<Added extends Point>(point: Added): Added {
    this.all = [...this.all, point];
    return point;
  }
}

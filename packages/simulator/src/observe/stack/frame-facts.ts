/**
 * Abstract interpretation of a function's prologue, for the stack unwinder. Each register and stack
 * slot holds a constant, a register's value at the function's entry plus an offset, or an unknown.
 *
 *     subi sp, 32, ->sp     sp is the entry's sp - 32
 *     sdi  ra, [sp, 8]      the slot at the entry's sp - 24 holds the entry's ra
 */
import {
  type Effect,
  type Expression,
  evaluator,
  ggpr,
  ggprNames,
  isCalleeSaved,
  type Load,
  queueDepth,
  type ScalarQueue,
  type Source,
} from "@linx/isa";

/** The value that `register` had at the function's entry, plus `offset`. */
interface Relative {
  readonly register: number;
  readonly offset: bigint;
}

/** An abstract value. Undefined is the unknown. */
type Known = bigint | Relative | undefined;

export class FrameFacts {
  #registers: Known[] = ggprNames.map((_, register) =>
    register === ggpr.zero ? 0n : { register, offset: 0n },
  );
  #queues: Record<ScalarQueue, Known[]> = { t: [], u: [] };
  /** The 8-byte stack slots that have been stored to, by their offset from the entry's sp. */
  #slots = new Map<bigint, Known>();

  copy(): FrameFacts {
    const copy = new FrameFacts();
    copy.#registers = [...this.#registers];
    copy.#queues = { ...this.#queues };
    copy.#slots = new Map(this.#slots);
    return copy;
  }

  /** Finds a register, among those allowed, that now holds the entry value of `register` plus a known offset. */
  holderOf(
    register: number,
    among: (at: number) => boolean,
  ): Relative | undefined {
    for (const [at, value] of this.#registers.entries()) {
      const offset = offsetFrom(register, value);
      if (offset !== undefined && among(at)) return { register: at, offset };
    }
    return undefined;
  }

  /** The slot that holds the entry value of `register`, as an offset from the entry's sp. */
  slotOf(register: number): bigint | undefined {
    for (const [slot, value] of this.#slots)
      if (offsetFrom(register, value) === 0n) return slot;
    return undefined;
  }

  forget(registers: readonly number[]): void {
    for (const register of registers) this.#registers[register] = undefined;
  }

  /** Forgets what a call clobbers: the queues, and the registers that the callee need not save. */
  afterCall(): void {
    this.#queues = { t: [], u: [] };
    this.#registers = this.#registers.map((value, register) =>
      register === ggpr.zero || isCalleeSaved(register) ? value : undefined,
    );
  }

  /** The transfer function of one instruction. All its effects read the state from before it. */
  apply(effects: readonly Effect[]): void {
    const before = this.copy();
    for (const effect of effects) {
      if (effect.op === "store" && effect.size === 8) {
        const slot = slotAt(effect.address, before);
        if (slot !== undefined)
          this.#slots.set(slot, evaluate(effect.value, before));
      }
      if (effect.op !== "write") continue;

      const { to } = effect;
      const value = evaluate(effect.value, before);
      if (to.file === "ggpr") this.#registers[to.index] = value;
      if (to.file === "queue") {
        const older = this.#queues[to.queue].slice(0, queueDepth - 1);
        this.#queues[to.queue] = [value, ...older];
      }
    }
  }

  read(source: Source): Known {
    if (source.file === "ggpr") return this.#registers[source.index];
    if (source.file !== "queue") return undefined;
    return this.#queues[source.queue][source.distance - 1];
  }

  load({ address, size }: Load): Known {
    const slot = size === 8 ? slotAt(address, this) : undefined;
    return slot === undefined ? undefined : this.#slots.get(slot);
  }
}

const evaluate = evaluator<Relative | undefined, FrameFacts>({
  read: (source, facts) => facts.read(source),
  opaque: (node, facts) => (node.op === "load" ? facts.load(node) : undefined),

  apply(node, [left, right]) {
    if (node.op !== "binary") return undefined;
    if (node.operator === "add") return sum(left, right) ?? sum(right, left);
    const subtracts = node.operator === "sub" && typeof right === "bigint";
    return subtracts ? sum(left, -right) : undefined;
  },
});

function sum(value: Known, constant: Known): Known {
  return typeof value === "object" && typeof constant === "bigint"
    ? { register: value.register, offset: value.offset + constant }
    : undefined;
}

function offsetFrom(register: number, value: Known): bigint | undefined {
  const isRelative = typeof value === "object" && value.register === register;
  return isRelative ? value.offset : undefined;
}

function slotAt(address: Expression, facts: FrameFacts): bigint | undefined {
  return offsetFrom(ggpr.sp, evaluate(address, facts));
}

/** What some instructions of a function have done, in terms of the registers that it was entered with. */
import {
  type Effect,
  type Expression,
  ggpr,
  ggprNames,
  queueDepth,
  type ScalarQueue,
} from "@linx/isa";

/** What `register` held at the entry, plus `offset`. With `zero`, a constant. */
export interface Term {
  readonly register: number;
  readonly offset: bigint;
}

type Known = Term | undefined;

export const isCalleeSaved = (register: number): boolean =>
  register === ggpr.sp || /^s\d/.test(ggprNames[register] ?? "");

export class FrameFacts {
  #registers: Known[] = ggprNames.map((_, register) => ({
    register,
    offset: 0n,
  }));
  #queues: Record<ScalarQueue, Known[]> = { t: [], u: [] };
  /** By distance from the entry's sp. */
  #slots = new Map<bigint, Known>();

  copy(): FrameFacts {
    const copy = new FrameFacts();
    copy.#registers = [...this.#registers];
    copy.#queues = { ...this.#queues };
    copy.#slots = new Map(this.#slots);
    return copy;
  }

  /** A register that follows from what `register` held at the entry, and by what offset. */
  holderOf(register: number, among: (at: number) => boolean): Known {
    const at = this.#registers.findIndex(
      (term, at) => term?.register === register && among(at),
    );
    const term = this.#registers[at];
    return term && { register: at, offset: term.offset };
  }

  /** Where `register` was saved, as a distance from the entry's sp. */
  slotOf(register: number): bigint | undefined {
    for (const [slot, term] of this.#slots)
      if (term?.register === register && term.offset === 0n) return slot;
    return undefined;
  }

  forget(registers: readonly number[]): void {
    for (const register of registers) this.#registers[register] = undefined;
  }

  /** What is left once a callee has returned. */
  afterCall(): void {
    this.#queues = { t: [], u: [] };
    this.#registers = this.#registers.map((term, register) =>
      register === ggpr.zero || isCalleeSaved(register) ? term : undefined,
    );
  }

  apply(effects: readonly Effect[]): void {
    const before = this.copy();
    for (const effect of effects) {
      if (effect.op === "store" && effect.size === 8) {
        const slot = before.#slotAt(effect.address);
        if (slot !== undefined)
          this.#slots.set(slot, before.#termOf(effect.value));
      }
      if (effect.op !== "write") continue;

      const { to } = effect;
      const term = before.#termOf(effect.value);
      if (to.file === "ggpr") this.#registers[to.index] = term;
      if (to.file === "queue") {
        const older = this.#queues[to.queue].slice(0, queueDepth - 1);
        this.#queues[to.queue] = [term, ...older];
      }
    }
  }

  #slotAt(address: Expression): bigint | undefined {
    const term = this.#termOf(address);
    return term?.register === ggpr.sp ? term.offset : undefined;
  }

  #termOf(node: Expression): Known {
    if (node.op === "constant")
      return { register: ggpr.zero, offset: node.value };
    if (node.op === "read" && node.source.file === "ggpr")
      return this.#registers[node.source.index];
    if (node.op === "read" && node.source.file === "queue")
      return this.#queues[node.source.queue][node.source.distance - 1];
    if (node.op === "load" && node.size === 8) {
      const slot = this.#slotAt(node.address);
      return slot === undefined ? undefined : this.#slots.get(slot);
    }
    if (node.op !== "binary") return undefined;

    const [left, right] = [this.#termOf(node.left), this.#termOf(node.right)];
    if (!left || !right) return undefined;
    if (node.operator === "add") return sum(left, right) ?? sum(right, left);
    if (node.operator === "sub")
      return sum(left, { ...right, offset: -right.offset });
    return undefined;
  }
}

function sum({ register, offset }: Term, constant: Term): Known {
  return constant.register === ggpr.zero
    ? { register, offset: offset + constant.offset }
    : undefined;
}

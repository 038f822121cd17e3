/**
 * Bounds-check elimination.
 *
 * Memory is one range, and so is its writable part. So once `[sp, 0]` and `[sp, 24]` have passed
 * their checks, `[sp, 8]` needs none until sp changes. A frame is thus checked once, and not for
 * each register that it saves or spills.
 */
import type { Expression } from "@linx/isa";
import {
  type AccessKind,
  type AddressRange,
  intersection,
} from "../../state/memory.ts";

/** A GGPR plus a constant. */
export interface BasePlusOffset {
  readonly register: number;
  readonly offset: number;
}

/** So that no sum of offsets loses a bit, or wraps around the address space. */
const maxOffset = 2n ** 24n;

export function basePlusOffsetOf(node: Expression): BasePlusOffset | undefined {
  if (node.op === "read" && node.source.file === "ggpr")
    return { register: node.source.index, offset: 0 };
  if (node.op !== "binary" || node.right.op !== "constant") return undefined;

  const { operator, left } = node;
  const { value } = node.right;
  const isSum = operator === "add" || operator === "sub";
  const base =
    isSum && -maxOffset < value && value < maxOffset && basePlusOffsetOf(left);
  if (!base) return undefined;

  const offset = base.offset + Number(operator === "add" ? value : -value);
  return { register: base.register, offset };
}

/** The offsets from a GGPR that have been checked. */
type CheckedRanges = Readonly<Partial<Record<AccessKind, AddressRange>>>;

/** The checked offsets from each GGPR. It is immutable, so that each path can have its own. */
export class Bounds {
  readonly #byRegister: readonly (CheckedRanges | undefined)[];

  constructor(byRegister: readonly (CheckedRanges | undefined)[] = []) {
    this.#byRegister = byRegister;
  }

  passed(access: AccessKind, register: number): AddressRange | undefined {
    return this.#byRegister[register]?.[access];
  }

  /** Records a check. Writable memory is readable too, so that of a store also covers loads. */
  afterCheck(
    access: AccessKind,
    register: number,
    range: AddressRange,
  ): Bounds {
    const { load, store } = this.#byRegister[register] ?? {};
    return this.#with(register, {
      load: hull(range, load),
      store: access === "store" ? hull(range, store) : store,
    });
  }

  /** The checked offsets of a register that is assigned `value`. */
  inheritedBy(value: Expression): CheckedRanges | undefined {
    const based = basePlusOffsetOf(value);
    const passed = based && this.#byRegister[based.register];
    if (!passed) return undefined;

    const moved = (range?: AddressRange): AddressRange | undefined =>
      range && {
        start: range.start - based.offset,
        end: range.end - based.offset,
      };
    return { load: moved(passed.load), store: moved(passed.store) };
  }

  afterWrite(register: number, passed?: CheckedRanges): Bounds {
    const isSame = passed === this.#byRegister[register];
    return isSame ? this : this.#with(register, passed);
  }

  /** What holds on both of two paths. */
  meet(other: Bounds): Bounds {
    const common = (
      register: number,
      access: AccessKind,
    ): AddressRange | undefined =>
      overlap(this.passed(access, register), other.passed(access, register));
    return new Bounds(
      this.#byRegister.map(
        (passed, at) =>
          passed && { load: common(at, "load"), store: common(at, "store") },
      ),
    );
  }

  #with(register: number, passed: CheckedRanges | undefined): Bounds {
    const byRegister = this.#byRegister.slice();
    byRegister[register] = passed;
    return new Bounds(byRegister);
  }
}

export function hull(a: AddressRange, b: AddressRange = a): AddressRange {
  return { start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) };
}

function overlap(a?: AddressRange, b?: AddressRange): AddressRange | undefined {
  const shared = a && b && intersection(a, b);
  return shared && shared.start < shared.end ? shared : undefined;
}

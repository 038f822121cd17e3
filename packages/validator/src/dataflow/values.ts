/**
 * The abstract domain of scalars: constant propagation, with symbolic offsets and taint.
 *
 * A value is a constant, an unknown base plus a constant, or undefined, the top of the lattice.
 * After `addi a0, 8, ->a1`, the registers share a base, so `a1 - a0` is 8. After `andi a0, 3, ->a2`,
 * the base of a2 is at most 3, so `a2 < 4` is true. Both are tainted by a0: a branch on either
 * tests that input, which path.ts needs to know.
 */
import {
  applyBinary,
  applyExtend,
  type Binary,
  evaluator,
  ggpr,
  ggprNames,
  type IntegerType,
  type Source,
} from "@linx/isa";

/** The inputs that a value depends on: a bit for each GGPR at the function's entry, and the three below. */
export type Taint = number;

/** Loaded before the function has stored anything. */
export const entryMemory = 1 << ggprNames.length;
/** May be fixed in a way that we do not track, like a flag that the program has stored. */
export const untracked = entryMemory << 1;
/** Set with `entryMemory` if the address came from an argument. */
export const callerData = entryMemory << 2;

const fromArguments = (entryMemory - 1) & ~(1 << ggpr.sp);

export interface SymbolicValue {
  /** Identifies the unknown number. */
  readonly base: number;
  readonly offset: bigint;
  readonly taint: Taint;
  /** Set where a mask or a remainder keeps the base between zero and this. */
  readonly max: bigint | undefined;
}

export type AbstractValue = bigint | SymbolicValue | undefined;

let lastBase = 0;

export function unknown(taint: Taint, max?: bigint): SymbolicValue {
  return { base: ++lastBase, offset: 0n, taint, max };
}

function withOffset(value: SymbolicValue, offset: bigint): SymbolicValue {
  return { base: value.base, offset, taint: value.taint, max: value.max };
}

export function taintOf(value: AbstractValue): Taint {
  return typeof value === "bigint" ? 0 : (value?.taint ?? untracked);
}

export function constantOf(value: AbstractValue): bigint | undefined {
  return typeof value === "bigint" ? value : undefined;
}

/** `a - b`, if that is known. */
export function differenceOf(
  a: AbstractValue,
  b: AbstractValue,
): bigint | undefined {
  if (typeof a === "bigint" && typeof b === "bigint")
    return applyBinary("sub", a, b);
  if (typeof a === "object" && typeof b === "object" && a.base === b.base)
    return applyBinary("sub", a.offset, b.offset);
  return undefined;
}

export function joinValues(a: AbstractValue, b: AbstractValue): AbstractValue {
  if (typeof a !== "object" || typeof b !== "object")
    return a === b ? a : undefined;
  return a.base === b.base && a.offset === b.offset ? a : undefined;
}

export interface ValueScope {
  read(source: Source): AbstractValue;
  /** The taint of whatever is loaded. */
  readonly memory: Taint;
}

export const evaluate = evaluator<SymbolicValue | undefined, ValueScope>({
  read: (source, scope) => scope.read(source),

  opaque(node, scope): AbstractValue {
    if (node.op === "aligned") return evaluate(node.address, scope);
    if (node.op !== "load") return unknown(untracked);

    const isCallers =
      scope.memory === entryMemory &&
      (taintOf(evaluate(node.address, scope)) & fromArguments) !== 0;
    return unknown(scope.memory | (isCallers ? callerData : 0));
  },

  apply(node, [first, second]) {
    if (node.op === "binary") return combine(node, first, second);
    if (node.op === "select") return unknown(untracked);
    const isUnchanged = node.op === "extend" && fitsType(first, node);
    return isUnchanged ? first : derived(first);
  },
});

function combine(
  { operator }: Binary,
  left: AbstractValue,
  right: AbstractValue,
): AbstractValue {
  const isSum = operator === "add";
  const isOffset = isSum || operator === "sub";
  if (isOffset && typeof left === "object" && typeof right === "bigint")
    return withOffset(left, applyBinary(operator, left.offset, right));
  if (isSum && typeof left === "bigint" && typeof right === "object")
    return withOffset(right, applyBinary(operator, left, right.offset));

  if (operator === "sub" || operator === "eq" || operator === "ne") {
    const difference = differenceOf(left, right);
    if (difference !== undefined) return applyBinary(operator, difference, 0n);
  }

  if (typeof left === "object" && typeof right === "bigint") {
    const value = withConstant(operator, left, right);
    if (value !== undefined) return value;
  }

  // Operands that share an input may give a fixed result, as in `n < n + 1`.
  const a = derivedTaint(left);
  const b = derivedTaint(right);
  return unknown(a & b & ~(entryMemory | callerData) ? untracked : a | b);
}

function derived(value: AbstractValue, max?: bigint): SymbolicValue {
  return unknown(derivedTaint(value), max);
}

/** Whatever is computed from a value with a small range may be constant, so it counts as untracked. */
function derivedTaint(value: AbstractValue): Taint {
  const isNarrow = typeof value === "object" && value.max !== undefined;
  return isNarrow ? untracked : taintOf(value);
}

function fitsType(value: AbstractValue, type: IntegerType): boolean {
  return (
    rangeOf(value)?.every((end) => applyExtend(type, end) === end) ?? false
  );
}

/** Its least and greatest value, if neither is negative. */
function rangeOf(value: AbstractValue): [bigint, bigint] | undefined {
  if (typeof value !== "object" || value.max === undefined) return undefined;
  const greatest = applyBinary("add", value.offset, value.max);
  return value.offset >= 0n && greatest >= 0n
    ? [value.offset, greatest]
    : undefined;
}

/** A mask or a remainder narrows a value, and that may decide a comparison. */
function withConstant(
  operator: Binary["operator"],
  value: SymbolicValue,
  constant: bigint,
): AbstractValue {
  if (operator === "and" && constant >= 0n) return derived(value, constant);
  if (operator === "remU" && constant > 0n)
    return derived(value, constant - 1n);

  const range = rangeOf(value);
  if (!range) return undefined;
  const [least, greatest] = range;
  const outcome = applyBinary(operator, least, constant);

  if (operator === "eq" || operator === "ne") {
    const isOutside = constant < least || constant > greatest;
    return isOutside ? outcome : unknown(value.taint);
  }
  if (!["ltS", "geS", "ltU", "geU"].includes(operator)) return undefined;
  const isDecided = outcome === applyBinary(operator, greatest, constant);
  return isDecided ? outcome : unknown(value.taint);
}

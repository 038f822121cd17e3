/** What can be known of a scalar before a run, and how it follows from an instruction's meaning. */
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

/** A number that is not known, plus one that is. */
export interface Relative {
  /** Tells one such number from all others. */
  readonly base: number;
  readonly offset: bigint;
  /** What the base depends on: a bit for each GGPR that a function was entered with, and those below. */
  readonly origins: number;
  /** Set where a mask or a remainder keeps the base between zero and this. */
  readonly most: bigint | undefined;
}

/** Nothing is known of a value on which two paths disagree. */
export type Value = bigint | Relative | undefined;

/** Memory as a function found it. */
export const fromMemory = 1 << ggprNames.length;
/** What the program may have fixed out of our sight, such as a flag that it stored. */
export const hidden = fromMemory << 1;
/** Beside `fromMemory`: the caller gave the address, so this is its data and no flag of the program's. */
export const callersData = fromMemory << 2;

const fromArguments = (fromMemory - 1) & ~(1 << ggpr.sp);

let lastBase = 0;

export function unknown(origins: number, most?: bigint): Relative {
  return { base: ++lastBase, offset: 0n, origins, most };
}

function withOffset(value: Relative, offset: bigint): Relative {
  return { base: value.base, offset, origins: value.origins, most: value.most };
}

export function originsOf(value: Value): number {
  return typeof value === "bigint" ? 0 : (value?.origins ?? hidden);
}

export function constantOf(value: Value): bigint | undefined {
  return typeof value === "bigint" ? value : undefined;
}

/** `a - b`, if that is known. */
export function differenceOf(a: Value, b: Value): bigint | undefined {
  if (typeof a === "bigint" && typeof b === "bigint")
    return applyBinary("sub", a, b);
  if (typeof a === "object" && typeof b === "object" && a.base === b.base)
    return applyBinary("sub", a.offset, b.offset);
  return undefined;
}

export function joinValues(a: Value, b: Value): Value {
  if (typeof a !== "object" || typeof b !== "object")
    return a === b ? a : undefined;
  return a.base === b.base && a.offset === b.offset ? a : undefined;
}

export interface Scope {
  read(source: Source): Value;
  /** The origins of whatever is loaded. */
  readonly memory: number;
}

export const evaluate = evaluator<Relative | undefined, Scope>({
  read: (source, scope) => scope.read(source),

  opaque(node, scope): Value {
    if (node.op === "aligned") return evaluate(node.address, scope);
    if (node.op !== "load") return unknown(hidden);

    const isCallers =
      scope.memory === fromMemory &&
      (originsOf(evaluate(node.address, scope)) & fromArguments) !== 0;
    return unknown(scope.memory | (isCallers ? callersData : 0));
  },

  apply(node, [first, second]) {
    if (node.op === "binary") return combine(node, first, second);
    if (node.op === "select") return unknown(hidden);
    const isUnchanged = node.op === "extend" && survives(first, node);
    return isUnchanged ? first : derived(first);
  },
});

function combine({ operator }: Binary, left: Value, right: Value): Value {
  const isSum = operator === "add";
  const moves = isSum || operator === "sub";
  if (moves && typeof left === "object" && typeof right === "bigint")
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

  // Operands with an origin in common, as in `n < n + 1`, may leave no choice.
  const a = inheritedFrom(left);
  const b = inheritedFrom(right);
  return unknown(a & b & ~(fromMemory | callersData) ? hidden : a | b);
}

function derived(value: Value, most?: bigint): Relative {
  return unknown(inheritedFrom(value), most);
}

/** The origins of what is made from a value. If it has few possibilities, that may have only one. */
function inheritedFrom(value: Value): number {
  const isNarrow = typeof value === "object" && value.most !== undefined;
  return isNarrow ? hidden : originsOf(value);
}

/** Whether all that a value can be fits a type. */
function survives(value: Value, type: IntegerType): boolean {
  return endsOf(value)?.every((end) => applyExtend(type, end) === end) ?? false;
}

/** The least and the greatest that a value can be, if neither is negative. */
function endsOf(value: Value): [bigint, bigint] | undefined {
  if (typeof value !== "object" || value.most === undefined) return undefined;
  const greatest = applyBinary("add", value.offset, value.most);
  return value.offset >= 0n && greatest >= 0n
    ? [value.offset, greatest]
    : undefined;
}

/** A mask or a remainder narrows a value, and that may decide a comparison. */
function withConstant(
  operator: Binary["operator"],
  value: Relative,
  constant: bigint,
): Value {
  if (operator === "and" && constant >= 0n) return derived(value, constant);
  if (operator === "remU" && constant > 0n)
    return derived(value, constant - 1n);

  const ends = endsOf(value);
  if (!ends) return undefined;
  const [least, greatest] = ends;
  const outcome = applyBinary(operator, least, constant);

  if (operator === "eq" || operator === "ne") {
    const isOutside = constant < least || constant > greatest;
    return isOutside ? outcome : unknown(value.origins);
  }
  if (!["ltS", "geS", "ltU", "geU"].includes(operator)) return undefined;
  const isDecided = outcome === applyBinary(operator, greatest, constant);
  return isDecided ? outcome : unknown(value.origins);
}

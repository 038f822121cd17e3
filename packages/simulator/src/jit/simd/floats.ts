/** FP32 and FP64 operations on four lanes, with the same bits as the interpreter's. */
import type { Convert, Float } from "@linx/isa";
import { formats } from "@linx/numerics";
import { nativeTypeOf, roundsNatively } from "../native-floats.ts";
import {
  apply,
  both,
  doublewords,
  narrowed,
  type Pair,
  select,
  shift,
  shuffle,
  simd,
  type Vector,
  words,
} from "./graph.ts";
import {
  extendLanes,
  fromLow,
  fromTruth,
  fromWide,
  type Lanes,
  uint32,
} from "./integers.ts";

type Type = "fp32" | "fp64";

/** One vector of singles, or two of doubles. */
type Parts = readonly Vector[];

const { v128, i64, fp32, fp64 } = simd;

function bitsOf(type: Type, value: Lanes): Parts {
  return type === "fp32" ? [value.low] : value.wide;
}

/** As an operand of more arithmetic, to which one NaN is as good as another. */
function rawOf(type: Type, value: Lanes): Parts {
  return value.raw?.type === type ? value.raw.parts : bitsOf(type, value);
}

function fromBits(type: Type, parts: Parts): Lanes {
  return type === "fp32"
    ? fromLow(parts[0] as Vector, uint32)
    : fromWide(parts as Pair);
}

/**
 * WebAssembly leaves a NaN's sign and payload open, so a result's NaNs are made canonical. They
 * are quiet, and so have all the bits of the canonical one: it is enough to clear the others.
 */
function result(type: Type, parts: Parts): Lanes {
  const bits = formats[type].quietNaN;
  const nan = type === "fp32" ? words(Number(bits)) : doublewords(bits);
  const canonical = parts.map((part) => {
    const isNumber = apply(simd[type].eq, part, part);
    return apply(v128.and, part, apply(v128.or, isNumber, nan));
  });
  return { ...fromBits(type, canonical), raw: { type, parts } };
}

/** Undefined for what SIMD lacks. */
export function floatLanes(
  node: Float,
  operands: readonly Lanes[],
): Lanes | undefined {
  const type = nativeTypeOf(node);
  if (!type) return undefined;

  const opcodes = simd[type];
  const inputs = operands.map((value) => rawOf(type, value));
  type Make = (...parts: [Vector, Vector, Vector]) => Vector;
  const each = (make: Make): Parts =>
    (inputs[0] as Parts).map((_, half) =>
      make(...(inputs.map((parts) => parts[half]) as Parameters<Make>)),
    );
  const arithmetic = (make: Make): Lanes => result(type, each(make));
  const test = (make: Make): Lanes => {
    const parts = each(make);
    return fromTruth(parts[1] ? narrowed(parts as Pair) : (parts[0] as Vector));
  };
  const less = (a: Vector, b: Vector): Vector => apply(opcodes.lt, a, b);
  // With one NaN, Linx's min and max give the other operand, and WebAssembly's the NaN.
  const orOther = (a: Vector, b: Vector): Vector =>
    select(apply(opcodes.eq, a, a), a, b);

  const { operator } = node;
  switch (operator) {
    case "sqrt":
    case "add":
    case "sub":
    case "mul":
    case "div":
      return arithmetic((...parts) => apply(opcodes[operator], ...parts));
    case "fma":
      return type === "fp32" ? arithmetic(fusedMultiplyAdd) : undefined;
    case "abs":
    case "neg": {
      const bits = bitsOf(type, operands[0] as Lanes);
      const changed = bits.map((part) => apply(opcodes[operator], part));
      return fromBits(type, changed);
    }
    case "min":
    case "max":
      return arithmetic((a, b) =>
        apply(opcodes[operator], orOther(a, b), orOther(b, a)),
      );
    case "eq":
    case "lt":
    case "ge":
      return test((a, b) => apply(opcodes[operator], a, b));
    case "ne":
      return test((a, b) => apply(v128.or, less(a, b), less(b, a)));
    default:
      return undefined;
  }
}

/** Between singles and doubles, and from an integer of up to 32 bits to a single. */
export function convertLanes(node: Convert, value: Lanes): Lanes | undefined {
  const { from, to } = node;
  if (!roundsNatively(node)) return undefined;
  if (from === "fp32" && to === "fp64") return result(to, promoted(value.low));
  if (from === "fp64" && to === "fp32")
    return result(to, [demoted(rawOf(from, value) as Pair)]);
  if (typeof from === "string" || from.bits > 32 || to !== "fp32")
    return undefined;

  const opcode = from.signed ? fp32.fromS : fp32.fromU;
  return fromBits(to, [apply(opcode, extendLanes(value, from).low)]);
}

function promoted(singles: Vector): Pair {
  const upper = shuffle(8, [1, 1], singles);
  return [apply(fp64.promote, singles), apply(fp64.promote, upper)];
}

function demoted([low, high]: Pair): Vector {
  return shuffle(8, [0, 2], apply(fp32.demote, low), apply(fp32.demote, high));
}

/**
 * SIMD has no fused multiply-add that can be relied on. The product of two
 * singles is exact as a double. Its sum is rounded to odd: toward zero, with the
 * last bit set if anything was lost. Rounding that to a single returns what one
 * rounding of the exact value would (Boldo and Melquiond, 2008).
 */
function fusedMultiplyAdd(...singles: [Vector, Vector, Vector]): Vector {
  const add = (a: Vector, b: Vector): Vector => apply(fp64.add, a, b);
  const sub = (a: Vector, b: Vector): Vector => apply(fp64.sub, a, b);
  const topBit = (bits: Vector): Vector =>
    shift(i64.shrU, bits, (code) => code.i32(63));

  const doubles = singles.map(promoted);
  const sums = both((half) => {
    const [a, b, c] = doubles.map((pair) => pair[half]) as typeof singles;
    const product = apply(fp64.mul, a, b);
    const sum = add(product, c);

    // Knuth's two-sum: what the addition lost, exactly.
    const fromAddend = sub(sum, product);
    const lost = add(sub(product, sub(sum, fromAddend)), sub(c, fromAddend));
    const inexact = apply(fp64.lt, doublewords(0n), apply(fp64.abs, lost));

    const overshot = apply(v128.and, apply(v128.xor, lost, sum), inexact);
    const truncated = apply(i64.sub, sum, topBit(overshot));
    return apply(v128.or, truncated, topBit(inexact));
  });
  return demoted(sums);
}

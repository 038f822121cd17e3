/** Single- and double-precision operations on lanes, with the reference engine's very bits. */
import type { Convert, Float } from "@linx/isa";
import { canonicalNaN, formats } from "@linx/numerics";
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
} from "./integers.ts";

type Type = "fp32" | "fp64";

/** One vector of singles, or two of doubles. */
type Parts = readonly Vector[];

const { v128, i64, fp32, fp64 } = simd;

function bitsOf(type: Type, value: Lanes): Parts {
  return type === "fp32" ? [value.low] : value.wide;
}

function fromBits(type: Type, parts: Parts): Lanes {
  return type === "fp32"
    ? fromLow(parts[0] as Vector, { bits: 32, signed: false })
    : fromWide(parts as Pair);
}

/**
 * WebAssembly leaves a NaN's sign and payload open, so a result's NaNs are
 * replaced. They are quiet, so each has all the bits of the canonical one, and it is
 * enough to clear the others. More arithmetic needs no such care, and takes the raw parts.
 */
function result(type: Type, parts: Parts): Lanes {
  const bits = canonicalNaN(formats[type]);
  const nan = type === "fp32" ? words(Number(bits)) : doublewords(bits);
  const canonical = parts.map((part) =>
    apply(
      v128.and,
      part,
      apply(v128.or, apply(simd[type].eq, part, part), nan),
    ),
  );
  return { ...fromBits(type, canonical), raw: { type, parts } };
}

/** Nothing for what SIMD lacks. */
export function floatLanes(
  node: Float,
  operands: readonly Lanes[],
): Lanes | undefined {
  const type = nativeTypeOf(node);
  if (!type) return undefined;

  const opcodes = simd[type];
  const inputs = operands.map((value) =>
    value.raw?.type === type ? value.raw.parts : bitsOf(type, value),
  );
  const each = (make: (a: Vector, b: Vector, c: Vector) => Vector): Parts =>
    (inputs[0] as Parts).map((_, half) =>
      make(...(inputs.map((parts) => parts[half]) as [Vector, Vector, Vector])),
    );
  const test = (parts: Parts): Lanes =>
    fromTruth(type === "fp32" ? (parts[0] as Vector) : narrowed(parts as Pair));

  const { operator } = node;
  switch (operator) {
    case "sqrt":
      return result(
        type,
        each((a) => apply(opcodes.sqrt, a)),
      );
    case "add":
    case "sub":
    case "mul":
    case "div":
      return result(
        type,
        each((a, b) => apply(opcodes[operator], a, b)),
      );
    case "fma":
      return type === "fp32" ? result(type, each(fusedMultiplyAdd)) : undefined;
    case "abs":
    case "neg":
      return fromBits(
        type,
        bitsOf(type, operands[0] as Lanes).map((part) =>
          apply(opcodes[operator], part),
        ),
      );
    case "min":
    case "max": {
      // Linx passes over one NaN, where WebAssembly would give it back.
      const orOther = (a: Vector, b: Vector): Vector =>
        select(apply(opcodes.eq, a, a), a, b);
      return result(
        type,
        each((a, b) => apply(opcodes[operator], orOther(a, b), orOther(b, a))),
      );
    }
    case "eq":
    case "lt":
    case "ge":
      return test(each((a, b) => apply(opcodes[operator], a, b)));
    case "ne":
      return test(
        each((a, b) =>
          apply(v128.or, apply(opcodes.lt, a, b), apply(opcodes.lt, b, a)),
        ),
      );
    default:
      return undefined;
  }
}

/** Only from an integer of up to a word, to a single. */
export function convertLanes(node: Convert, value: Lanes): Lanes | undefined {
  const { from, to } = node;
  if (
    typeof from === "string" ||
    from.bits > 32 ||
    to !== "fp32" ||
    !roundsNatively(node)
  )
    return undefined;
  return fromBits(to, [
    apply(from.signed ? fp32.fromS : fp32.fromU, extendLanes(value, from).low),
  ]);
}

/**
 * SIMD has no fused multiply-add that can be relied on. The product of two
 * singles is exact as a double. Its sum is rounded to odd: toward zero, with the
 * last bit set if anything was lost. Rounding that to a single gives what one
 * rounding of the exact value would (Boldo and Melquiond, 2008).
 */
function fusedMultiplyAdd(...singles: [Vector, Vector, Vector]): Vector {
  const add = (a: Vector, b: Vector): Vector => apply(fp64.add, a, b);
  const sub = (a: Vector, b: Vector): Vector => apply(fp64.sub, a, b);
  const topBit = (bits: Vector): Vector =>
    shift(i64.shrU, bits, (code) => code.i32(63));

  const [low, high] = both((half) => {
    const [a, b, c] = singles.map((single) =>
      apply(fp64.promote, half === 0 ? single : shuffle(8, [1, 1], single)),
    ) as typeof singles;
    const product = apply(fp64.mul, a, b);
    const sum = add(product, c);

    // Knuth's two-sum: what the addition lost, exactly.
    const fromAddend = sub(sum, product);
    const lost = add(sub(product, sub(sum, fromAddend)), sub(c, fromAddend));
    const inexact = apply(fp64.lt, doublewords(0n), apply(fp64.abs, lost));

    const overshot = topBit(
      apply(v128.and, apply(v128.xor, lost, sum), inexact),
    );
    return apply(
      fp32.demote,
      apply(v128.or, apply(i64.sub, sum, overshot), topBit(inexact)),
    );
  });
  return shuffle(8, [0, 2], low, high);
}

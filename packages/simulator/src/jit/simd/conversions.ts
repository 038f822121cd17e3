/** Conversions of four lanes between floats, and to and from integers, in every rounding mode. */
import { type Convert, type IntegerType, rangeOf } from "@linx/isa";
import { type BinaryType, decode, isBinaryType } from "./encodings.ts";
import { Floats } from "./floats.ts";
import { apply, type Pair, shuffle, simd } from "./graph.ts";
import {
  extendLanes,
  fits,
  fromLow,
  fromWide,
  int32,
  type Lanes,
  uint32,
} from "./integers.ts";
import { modeOf, roundedResult, sumToOdd, toWhole } from "./rounding.ts";
import { decodeScale, encodeScale } from "./scales.ts";

/** The integers that singles hold. */
const shortIntegers = { bits: 25, signed: true };

/** Undefined for what SIMD lacks. */
export function convertLanes(node: Convert, value: Lanes): Lanes | undefined {
  const { from, to } = node;
  if (typeof from === "object") {
    if (!isBinaryType(to)) return undefined;
    const numbers = fromInteger(
      node,
      extendLanes(value, from),
      from.signed,
      to,
    );
    return numbers && roundedResult(node, to, numbers);
  }
  if (from === "hif8" || to === "hif8") return undefined;

  const numbers = from === "e8m0" ? decodeScale(value) : decode(from, value);
  if (typeof to === "object")
    return toInteger(toWhole(numbers, modeOf(node)), to);
  if (to !== "e8m0") return roundedResult(node, to, numbers);
  return numbers.type === "fp32"
    ? encodeScale(numbers, modeOf(node), node.saturate ?? false)
    : undefined;
}

/** A value that rounds to the type as the integer does. */
function fromInteger(
  node: Convert,
  value: Lanes,
  signed: boolean,
  to: BinaryType,
): Floats | undefined {
  const isNearest = modeOf(node) === "nearestEven";
  const fitsSigned = fits(value, int32) && (signed || fits(value, uint32));
  if (fitsSigned || fits(value, uint32)) {
    // An integer that singles must round overflows FP16 either way.
    const suitsSingles =
      fits(value, shortIntegers) ||
      to === "fp16" ||
      (to === "fp32" && isNearest);
    return Floats.ofWords(
      suitsSingles ? "fp32" : "fp64",
      value.low,
      fitsSigned,
    );
  }

  const highWords = shuffle(4, [1, 3, 5, 7], ...value.wide);
  const high = Floats.ofWords("fp64", highWords, signed).mul(2 ** 32);
  const low = Floats.ofWords("fp64", value.low, false);
  if (to !== "fp64") return sumToOdd(high, low);
  return isNearest ? high.add(low) : undefined;
}

/** Clamps whole numbers to the type. A NaN gives the greatest. */
function toInteger(whole: Floats, type: IntegerType): Lanes {
  if (type.bits === 64) return toDoubleword(whole.to("fp64"), type);

  if (type.bits === 32 && whole.type === "fp32") {
    // The instruction clamps, but gives 0 for a NaN.
    const opcode = type.signed ? simd.i32.truncateS : simd.i32.truncateU;
    const ofNaN = whole.isNaN().shr(type.signed ? 1 : 0).low;
    return fromLow(apply(simd.v128.or, apply(opcode, whole.low), ofNaN), type);
  }

  const [least, greatest] = rangeOf(type).map(Number) as [number, number];
  const bounded = whole.like(greatest).atMost(whole).atLeast(least);
  return fromLow(bounded.toIntegers().low, type);
}

function toDoubleword(whole: Floats, type: IntegerType): Lanes {
  const [least, greatest] = rangeOf(type);
  const x = whole.atLeast(Number(least));
  const high = x.mul(2 ** -32).compute("floor");
  const low = x.sub(high.mul(2 ** 32));

  const bits = high.toIntegers().shl(32).or(low.toIntegers());
  const isInRange = x.is("lt", Number(greatest + 1n));
  return fromWide(isInRange.select(bits, greatest).parts as Pair);
}

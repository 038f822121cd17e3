/** Integer division on four lanes. A quotient by zero is all ones, and its remainder the dividend. */
import { op } from "../wasm.ts";
import { Floats } from "./floats.ts";
import { both, laneByLane, type Pair } from "./graph.ts";
import {
  compareLanes,
  constantLanes,
  fits,
  fromWide,
  int32,
  type Lanes,
  ringLanes,
  selectLanes,
  uint32,
  valuesOf,
  within,
} from "./integers.ts";

export type Division = "divS" | "divU" | "remS" | "remU";

export function divisionLanes(
  operator: Division,
  left: Lanes,
  right: Lanes,
): Lanes {
  const signed = operator.endsWith("S");
  const isWord = (value: Lanes): boolean =>
    fits(value, uint32) || (signed && fits(value, int32));
  const inWords = isWord(left) && isWord(right);

  const quotient = inWords
    ? quotientOfWords(left, right)
    : quotientOfDoublewords(left, right, signed);
  if (operator.startsWith("div")) {
    const isZero = compareLanes("eq", right, constantLanes(0n));
    return selectLanes(isZero, constantLanes(-1n), quotient);
  }

  const rest = ringLanes("sub", left, ringLanes("mul", quotient, right));
  const [least, greatest] = valuesOf(left);
  return inWords ? within(rest, [least, greatest, 0n]) : rest;
}

/** Doubles never round a quotient of words up to a whole number. A zero divisor gives any value. */
function quotientOfWords(left: Lanes, right: Lanes): Lanes {
  const doubles = (value: Lanes): Floats =>
    Floats.ofWords("fp64", value.low, fits(value, int32));
  const whole = doubles(left).div(doubles(right)).compute("trunc");

  const ends = [...valuesOf(left), 0n];
  const negated = valuesOf(right)[0] < 0n ? ends.map((end) => -end) : [];
  const quotient = fromWide(whole.toIntegers().parts as Pair);
  return within(quotient, [...ends, ...negated]);
}

/** WebAssembly traps on a zero divisor and on the least number over −1, so those lanes divide by 1. */
function quotientOfDoublewords(
  left: Lanes,
  right: Lanes,
  signed: boolean,
): Lanes {
  const one = constantLanes(1n);
  const equals = (value: bigint) =>
    compareLanes("eq", right, constantLanes(value));
  const nonzero = selectLanes(equals(0n), one, right);
  const divisor = signed ? selectLanes(equals(-1n), one, nonzero) : nonzero;

  const opcode = signed ? op.divS : op.divU;
  const quotient = fromWide(
    both((half) => laneByLane(opcode, left.wide[half], divisor.wide[half])),
  );
  const negated = ringLanes("sub", constantLanes(0n), left);
  return signed ? selectLanes(equals(-1n), negated, quotient) : quotient;
}

/** C's binary operators, on 64-bit integers, or on doubles if either side is a float. */
import { refuse } from "../refusal.ts";

type Operand = bigint | number;

interface Operator {
  readonly precedence: number;
  readonly apply: (left: Operand, right: Operand) => Operand;
}

function arithmetic(
  onIntegers: (a: bigint, b: bigint) => bigint,
  onFloats?: (a: number, b: number) => number,
): Operator["apply"] {
  return (a, b) => {
    if (typeof a === "bigint" && typeof b === "bigint") return onIntegers(a, b);
    return (
      onFloats?.(Number(a), Number(b)) ??
      refuse("this operator takes integers, not floats")
    );
  };
}

function test(holds: (a: Operand, b: Operand) => boolean): Operator["apply"] {
  return (a, b) => (holds(a, b) ? 1n : 0n);
}

/** As in a register, so that -1 and 0xffffffffffffffff are the same. */
function isEqual(a: Operand, b: Operand): boolean {
  if (typeof a === "bigint" && typeof b === "bigint")
    return BigInt.asIntN(64, a - b) === 0n;
  return Number(a) === Number(b);
}

export function isTrue(value: Operand): boolean {
  return !isEqual(value, 0n);
}

const divisor = (value: bigint): bigint => value || refuse("division by zero");

function distance(value: bigint): bigint {
  return value >= 0n && value < 64n
    ? value
    : refuse(`a shift is by 0 to 63 bits, not ${value}`);
}

// biome-ignore format: a table
const rows: readonly [string, number, Operator["apply"]][] = [
  ["||", 1,  test((a, b) => isTrue(a) || isTrue(b))],
  ["&&", 2,  test((a, b) => isTrue(a) && isTrue(b))],
  ["|",  3,  arithmetic((a, b) => a | b)],
  ["^",  4,  arithmetic((a, b) => a ^ b)],
  ["&",  5,  arithmetic((a, b) => a & b)],
  ["==", 6,  test(isEqual)],
  ["!=", 6,  test((a, b) => !isEqual(a, b))],
  ["<",  7,  test((a, b) => a < b)],
  ["<=", 7,  test((a, b) => a <= b)],
  [">",  7,  test((a, b) => a > b)],
  [">=", 7,  test((a, b) => a >= b)],
  ["<<", 8,  arithmetic((a, b) => a << distance(b))],
  [">>", 8,  arithmetic((a, b) => a >> distance(b))],
  ["+",  9,  arithmetic((a, b) => a + b, (a, b) => a + b)],
  ["-",  9,  arithmetic((a, b) => a - b, (a, b) => a - b)],
  ["*",  10, arithmetic((a, b) => a * b, (a, b) => a * b)],
  ["/",  10, arithmetic((a, b) => a / divisor(b), (a, b) => a / b)],
  ["%",  10, arithmetic((a, b) => a % divisor(b))],
];

export const operators: ReadonlyMap<string, Operator> = new Map(
  rows.map(([symbol, precedence, apply]) => [symbol, { precedence, apply }]),
);

/** Bit fields and rotations. A field that runs past bit 63 wraps round to bit 0. */

import { type Form, family, type Row } from "../encoding/form.ts";
import type { ExpressionLike } from "../meaning/expressions.ts";
import * as op from "../meaning/expressions.ts";
import type { Effect, Expression } from "../meaning/meaning.ts";
import {
  fieldLength,
  fieldStart,
  groupBits,
  unitBits,
} from "../operands/numbers.ts";
import {
  left,
  optionalSecondResult,
  result,
  right,
  shamt,
  type To,
} from "../operands/scalar.ts";
import { bitFieldBits, secondResultPrefix } from "./formats.ts";

const lowBits = (count: bigint): bigint => (1n << count) - 1n;
const ones = op.constantFunction("ones", lowBits);

/** The bits of the field that starts at `m` and has `n` of them. */
const field = op.constantFunction("field", (m, n) => {
  const mask = lowBits(n) << m;
  return mask | (mask >> 64n);
});

const rest = (n: ExpressionLike): Expression => op.folded(op.sub(64, n));
const inverse = (mask: Expression): Expression => op.folded(op.not(mask));

/** The field at the bottom, and at the top, of a register. */
type Alignment = (
  l: Expression,
  m: ExpressionLike,
  n: ExpressionLike,
) => Expression;
const atBottom: Alignment = (l, m, n) => op.and(op.rotateRight(l, m), ones(n));
const atTop: Alignment = (l, m, n) => op.shl(op.rotateRight(l, m), rest(n));

export type BitFieldRow = Row<[Expression, ExpressionLike, ExpressionLike, To]>;

// biome-ignore format: a table
export const bitFieldRows: readonly BitFieldRow[] = [
  ["bxs",  { funct: 0b000 }, "Extract a signed field",          (l, m, n, to) => to(op.shrS(atTop(l, m, n), rest(n)))],
  ["bxu",  { funct: 0b001 }, "Extract an unsigned field",       (l, m, n, to) => to(atBottom(l, m, n))],
  ["bic",  { funct: 0b010 }, "Clear a field",                   (l, m, n, to) => to(op.and(l, inverse(field(m, n))))],
  ["bis",  { funct: 0b011 }, "Set a field",                     (l, m, n, to) => to(op.or(l, field(m, n)))],
  ["ctz",  { funct: 0b100 }, "Count a field's trailing zeros",  (l, m, n, to) => to(op.ctz(op.or(op.rotateRight(l, m), inverse(ones(n)))))],
  ["clz",  { funct: 0b101 }, "Count a field's leading zeros",   (l, m, n, to) => to(op.clz(op.or(atTop(l, m, n), ones(rest(n)))))],
  ["bcnt", { funct: 0b110 }, "Count a field's ones",            (l, m, n, to) => to(op.popcount(atBottom(l, m, n)))],
];

export const reverseRow: Row<[Expression, number, number, To]> = [
  "rev",
  { funct: 0b111 },
  "Reverse the N-bit units of each M-bit group",
  reverse,
];

/** Swaps neighbouring units, then neighbouring pairs of them, up to half a group. */
function reverse(l: Expression, group: number, unit: number, to: To): Effect {
  const isPowerOfTwo = (n: number): boolean => Number.isInteger(Math.log2(n));
  if (!isPowerOfTwo(group) || !isPowerOfTwo(unit) || group <= unit) {
    return op.refuse(
      "C8",
      `cannot reverse units of ${unit} bits in groups of ${group}`,
      "give two powers of two, the larger first: `64, 8` reverses the bytes of a register",
    );
  }

  let value = l;
  for (let width = unit; width < group; width *= 2) {
    const lower = lowBits(64n) / (lowBits(BigInt(width)) + 2n);
    const raised = op.shl(op.and(value, lower), width);
    value = op.or(raised, op.and(op.shrU(value, width), lower));
  }
  return to(value);
}

/** The high half of `high:low`, shifted left by less than 64. */
function funnel(high: Expression, low: Expression, by: number): Expression {
  return by === 0 ? high : op.or(op.shl(high, by), op.shrU(low, 64 - by));
}

export function bitFieldForms(): Form[] {
  // biome-ignore format: tables
  return [
    ...family({ bits: bitFieldBits, operands: [left, fieldStart, fieldLength, result] }, bitFieldRows),
    ...family({ bits: bitFieldBits, operands: [left, groupBits, unitBits, result], mayRefuse: true }, [reverseRow]),
    ...family({
      bits: "0000000 SrcR:5 SrcL:5 010 RegDst:5 1001101 | imms:6 imml:6 1110",
      operands: [left, right, fieldStart, fieldLength, result],
    }, [
      ["hl.bfi", {}, "Insert a field", (l, r, m, n, to) => {
        const mask = field(m, n);
        return to(op.or(op.and(l, inverse(mask)), op.and(op.rotateRight(r, op.folded(op.neg(m))), mask)));
      }],
    ]),
    ...family({
      bits: `shamt:7 SrcR:5 SrcL:5 funct:3 RegDst:5 1011101 | ${secondResultPrefix}`,
      operands: [left, right, shamt, result, optionalSecondResult, { value: shamt.number }],
    }, [
      ["hl.ccat", { funct: 0b001 }, "Join two registers and rotate them left", (l, r, _, high, low, by) => {
        const [first, second] = by < 64 ? [l, r] : [r, l];
        return [high(funnel(first, second, by % 64)), low(funnel(second, first, by % 64))];
      }],
      ["hl.ccatw", { funct: 0b010 }, "Join two words and rotate them left", (l, r, by, high, low) => {
        const rotated = op.rotateRight(op.or(op.shl(l, 32), op.zext(r)), op.folded(op.neg(by)));
        return [high(op.shrS(rotated, 32)), low(op.sext(rotated))];
      }],
    ]),
  ];
}

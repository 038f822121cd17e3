/**
 * Saturating `add` and `sub`: the exact result, clamped to the destination's width, so that
 * 200 + 100 in `.ub` is 255. Wide sources may overflow 64 bits. Their result is computed in
 * 128 bits, as two words, and fits if the high word only extends the low one.
 */

import type { Instruction, Operand } from "../../encoding/form.ts";
import * as op from "../../meaning/expressions.ts";
import type { Expression, IntegerType } from "../../meaning/meaning.ts";
import { integerSource, integerTypeOf, widthOf } from "../../operands/lanes.ts";
import { fieldOf } from "../../operands/numbers.ts";

/** A source shifted left, as a 128-bit number. */
interface Term {
  readonly high: Expression;
  readonly low: Expression;
  readonly signed: boolean;
  /** How many bits it can fill. */
  readonly bits: number;
}

const sources = { SrcL: integerSource("SrcL"), SrcR: integerSource("SrcR") };

function termOf(
  instruction: Instruction,
  field: keyof typeof sources,
  shift: number,
): Term {
  const value = sources[field].value(instruction);
  const { bits, signed } = integerTypeOf(instruction, field);
  const extension = signed ? op.shrS(value, 63) : op.expression(0);
  const high =
    shift === 0 ? extension : (signed ? op.shrS : op.shrU)(value, 64 - shift);

  return { high, low: op.shl(value, shift), signed, bits: bits + shift };
}

/** Gives the clamped sum or difference. It is undefined unless the instruction says `sat`. */
export const saturatedSum: Operand<
  ((subtracts: boolean) => Expression) | undefined
> = {
  value(instruction) {
    if (!fieldOf(instruction, "sat")) return undefined;

    const left = termOf(instruction, "SrcL", 0);
    const right = termOf(instruction, "SrcR", fieldOf(instruction, "shamt"));
    const negates = fieldOf(instruction, "SrcRType") !== 0;
    const to = {
      bits: widthOf(instruction),
      signed: left.signed || right.signed,
    };
    return (subtracts) => clampedSum(left, right, subtracts !== negates, to);
  },
};

function clampedSum(
  left: Term,
  right: Term,
  subtracts: boolean,
  to: IntegerType,
): Expression {
  const combine = subtracts ? op.sub : op.add;
  const low = combine(left.low, right.low);
  if (Math.max(left.bits, right.bits) <= 62) return op.clamp(low, true, to);

  const carry = subtracts ? op.ltU(left.low, right.low) : op.ltU(low, left.low);
  const high = combine(combine(left.high, right.high), carry);
  const [least, greatest] = op.rangeOf(to);

  return op.select(
    op.eq(high, to.signed ? op.shrS(low, 63) : 0),
    op.clamp(low, to.signed, to),
    op.select(op.ltS(high, 0), least, greatest),
  );
}

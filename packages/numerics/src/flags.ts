/** The exceptions of IEEE 754 §7. None traps: each sets a flag, which stays set. */
import { decode, type Exact } from "./exact.ts";
import {
  absolute,
  classify,
  type FloatFormat,
  isNotANumber,
  leastNormal,
} from "./formats.ts";

export const flag = {
  invalid: 1,
  divideByZero: 2,
  overflow: 4,
  underflow: 8,
  inexact: 16,
} as const;

/** Where an operation leaves its flags. Without a status, it does not compute them. */
export interface Status {
  flags: number;
}

export function raise(status: Status | undefined, flags: number): void {
  if (status) status.flags |= flags;
}

/** All that comparisons, minimum and maximum raise. Some comparisons count a quiet NaN too. */
export function flagsOfNaNs(
  format: FloatFormat,
  operands: readonly bigint[],
  includesQuiet = false,
): number {
  const signals = (a: bigint): boolean =>
    isNotANumber(format, a) &&
    (includesQuiet || classify(format, a) === "signallingNaN");
  return operands.some(signals) ? flag.invalid : 0;
}

/** What an operation raises if its exact result is a NaN or an infinity that no operand was. */
export function flagsOfSpecial(
  format: FloatFormat,
  operands: readonly bigint[],
  result: Exact,
): number {
  if (result.kind === "finite") return 0;

  const isInherited = operands.some(
    (a) => decode(format, a).kind === result.kind,
  );
  if (isInherited) return flagsOfNaNs(format, operands);
  return result.kind === "nan" ? flag.invalid : flag.divideByZero;
}

/**
 * Whether the fast path, which computes no flags, may return this result. Strictly inside
 * the normal range only `inexact` can be raised, so it may if that flag is already set.
 */
export function addsNoFlag(
  format: FloatFormat,
  result: bigint,
  status: Status | undefined,
): boolean {
  if (!status) return true;
  if (!(status.flags & flag.inexact)) return false;

  // Saturation gives the largest number for an overflow.
  const magnitude = absolute(format, result);
  return magnitude > leastNormal(format) && magnitude < format.largest;
}

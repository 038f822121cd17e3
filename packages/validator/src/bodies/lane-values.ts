/**
 * The abstract domain of one lane: a constant, a pointer into a tile, a mask, or unknown.
 * With lc0 = 3, `ta + (lc0 << 2)` is the pointer to byte 12 of TA.
 */
import { applyBinary, type BinaryOperator, type Source } from "@linx/isa";

export type TileFormal = Extract<Source, { file: "inputTile" | "outputTile" }>;

/** A value derived from the base of a tile. Only adding and subtracting keep its tile and offset known. */
export interface Pointer {
  readonly kind: "pointer";
  readonly formal?: TileFormal;
  readonly offset?: bigint;
}

/** A copy of `p`, of which a lane knows only its own bit. */
interface MaskWord {
  readonly kind: "mask";
  readonly ownBit: boolean;
}

/** Undefined is a number that is not known. */
export type LaneValue = bigint | Pointer | MaskWord | undefined;

export function isPointer(value: LaneValue): value is Pointer {
  return typeof value === "object" && value.kind === "pointer";
}

export function maskWord(ownBit: boolean | undefined): LaneValue {
  return ownBit === undefined ? undefined : { kind: "mask", ownBit };
}

/** A lane's bit position depends on the number of lanes, so only all zeros and all ones tell. */
export function ownBitOf(value: LaneValue): boolean | undefined {
  if (value === 0n || value === -1n) return value === -1n;
  return typeof value === "object" && value.kind === "mask"
    ? value.ownBit
    : undefined;
}

/** The result of an operation that is not modelled. It may still be a pointer. */
export function unknownFrom(...operands: LaneValue[]): LaneValue {
  return operands.some(isPointer) ? { kind: "pointer" } : undefined;
}

export function combine(
  operator: BinaryOperator,
  left: LaneValue,
  right: LaneValue,
): LaneValue {
  if (!isPointer(left) && !isPointer(right))
    return combineMasks(operator, left, right);

  const [pointer, distance] =
    operator === "add" && isPointer(right) ? [right, left] : [left, right];
  const isStep = operator === "add" || operator === "sub";
  if (!isStep || !isPointer(pointer) || isPointer(distance))
    return unknownFrom(left, right);

  const offset =
    pointer.offset !== undefined && typeof distance === "bigint"
      ? applyBinary(operator, pointer.offset, distance)
      : undefined;
  return { ...pointer, offset };
}

function combineMasks(
  operator: BinaryOperator,
  left: LaneValue,
  right: LaneValue,
): LaneValue {
  const [leftBit, rightBit] = [ownBitOf(left), ownBitOf(right)];
  if (leftBit === undefined || rightBit === undefined) return undefined;

  if (operator === "and") return maskWord(leftBit && rightBit);
  if (operator === "or") return maskWord(leftBit || rightBit);
  if (operator === "xor") return maskWord(leftBit !== rightBit);

  // Two masks are unequal if this lane's bit differs. If it agrees, nothing follows.
  const isEquality = operator === "eq" || operator === "ne";
  return isEquality && leftBit !== rightBit
    ? BigInt(operator === "ne")
    : undefined;
}

/** What can be known, before a block runs, of a value in one of its lanes. */
import { applyBinary, type BinaryOperator, type Source } from "@linx/isa";

export type TileFormal = Extract<Source, { file: "inputTile" | "outputTile" }>;

/** What was computed from the base of a tile. Only adding and subtracting keep it in that tile. */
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

/** Which bit is a lane's own depends on the number of lanes, so few numbers tell. */
export function ownBitOf(value: LaneValue): boolean | undefined {
  if (value === 0n || value === -1n) return value === -1n;
  return typeof value === "object" && value.kind === "mask"
    ? value.ownBit
    : undefined;
}

/** The result of an operation that is not followed. It may still lead into a tile. */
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

  // Words that differ in one bit differ.
  const isEquality = operator === "eq" || operator === "ne";
  return isEquality && leftBit !== rightBit
    ? BigInt(operator === "ne")
    : undefined;
}

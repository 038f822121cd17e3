/**
 * Element by element, as `numpy.allclose` with `equal_nan`. An element also passes if it
 * is the expected value rounded to its type, since no kernel could come closer.
 */
import {
  type Element,
  type ElementType,
  elementTypes,
  type Values,
} from "./element-types.ts";
import { isWhole, rounded } from "./encoding.ts";

export interface Tolerance {
  readonly rtol: number;
  readonly atol: number;
}

interface Mismatch {
  readonly position: number;
  readonly actual: Element;
  readonly expected: Element;
  /** Infinite if either is a NaN or an infinity. */
  readonly distance: Element;
}

export interface Mismatches {
  readonly count: number;
  readonly first: Mismatch;
  /** The earliest of those at the greatest distance. */
  readonly worst: Mismatch;
}

export function compare(
  type: ElementType,
  actuals: ArrayLike<Element>,
  expecteds: ArrayLike<Element>,
  { rtol, atol }: Tolerance,
): Mismatches | undefined {
  const isFloat = elementTypes[type].format !== undefined;
  let nearest: Values | undefined;
  let count = 0;
  let first: Mismatch | undefined;
  let worst: Mismatch | undefined;

  for (let position = 0; position < actuals.length; position++) {
    const actual = actuals[position] as Element;
    const expected = expecteds[position] as Element;
    if (actual === expected) continue;
    if (Number.isNaN(actual) && Number.isNaN(expected)) continue;

    const distance = distanceOf(actual, expected);
    const allowed = atol + rtol * Math.abs(Number(expected));
    const isClose = distance <= allowed && distance !== Infinity;
    if (isClose) continue;

    if (isFloat) nearest ??= rounded(type, expecteds);
    if (nearest?.[position] === actual) continue;

    const mismatch = { position, actual, expected, distance };
    count++;
    first ??= mismatch;
    if (!worst || distance > worst.distance) worst = mismatch;
  }
  return first && worst && { count, first, worst };
}

/** A double would lose the low bits of a 64-bit integer. */
function distanceOf(a: Element, b: Element): Element {
  const hasBigInt = typeof a === "bigint" || typeof b === "bigint";
  if (hasBigInt && isWhole(a) && isWhole(b)) {
    const difference = BigInt(a) - BigInt(b);
    return difference < 0n ? -difference : difference;
  }

  const distance = Math.abs(Number(a) - Number(b));
  return Number.isNaN(distance) ? Infinity : distance;
}

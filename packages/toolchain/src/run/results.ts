/** What a program has left in memory: saved, or compared with what was expected. */

import type { Diagnostic } from "@linx/diagnostics";
import type { Memory, Session } from "@linx/simulator";
import {
  compare,
  countOf,
  decode,
  type Element,
  type ElementType,
  elementTypes,
  indexText,
  isEncodingOf,
  type Mismatches,
  type Tolerance,
  type Values,
} from "@linx/tensors";
import { fileError } from "../file-error.ts";
import type { Expectation, Readback } from "./transfers.ts";

export interface SavedTensor {
  readonly type: ElementType;
  readonly shape: readonly number[];
  /** In a `Float32Array` for the floats that are narrower. */
  readonly values: Values;
  readonly bytes: Uint8Array;
}

export function read(
  memory: Memory,
  { place, size, type, shape }: Readback,
): SavedTensor {
  const bytes = memory.bytes(BigInt(place.address), size).slice();
  let values: Values | undefined;
  return {
    type,
    shape,
    // A file is written from the bytes, and decoding a large array takes time.
    get values() {
      values ??= decode(type, bytes);
      return values;
    },
    bytes,
  };
}

export function verify(
  memory: Memory,
  expectation: Expectation,
  tolerance: Tolerance,
): Diagnostic[] {
  const { place, size, type, values } = expectation;
  const bytes = memory.bytes(BigInt(place.address), size);
  // With no tolerance, nearly every element would pass only as its expected value rounded.
  const isExact = tolerance.rtol === 0 && tolerance.atol === 0;
  if (isExact && elementTypes[type].format && isEncodingOf(type, bytes, values))
    return [];

  const mismatches = compare(type, decode(type, bytes), values, tolerance);
  return mismatches ? [describe(expectation, mismatches, tolerance)] : [];
}

/** Under the sanitizer, a result must not be the zeros that its array started with. */
export function checkWritten(
  session: Session,
  { place: { name, address }, size, type, shape }: Readback,
): Diagnostic[] {
  const byte = session.firstUnwritten(address, size);
  if (byte === undefined) return [];

  const step = elementTypes[type].size;
  const first = Math.floor((byte - address) / step);
  let count = 0;
  for (let at = first * step; at < size; at += step)
    if (session.firstUnwritten(address + at, step) !== undefined) count++;

  const message = `nothing has written ${count} of the ${countOf(shape)} elements of \`${name}\``;
  const help = `if the function is meant to leave them alone, load \`${name}\` too`;
  return [
    {
      ...fileError("unwritten", message, undefined, help),
      notes: [`first: ${name}${indexText(shape, first)}`],
    },
  ];
}

function describe(
  { place: { name }, type, shape }: Readback,
  { count, first, worst }: Mismatches,
  { rtol, atol }: Tolerance,
): Diagnostic {
  // Nine digits tell any two floats of 32 bits apart.
  const text = (value: Element, digits = 9): string =>
    typeof value === "bigint" || Number.isInteger(value) || type === "f64"
      ? String(value)
      : String(Number(value.toPrecision(digits)));

  const notes = Object.entries({ first, worst }).map(([which, mismatch]) => {
    const { position, actual, expected, distance } = mismatch;
    const element = name + indexText(shape, position);
    const gap = distance === Infinity ? "" : `, off by ${text(distance, 3)}`;
    return `${which}: ${element} is ${text(actual)}, expected ${text(expected)}${gap}`;
  });

  const message = `\`${name}\` is not as expected in ${count} of ${countOf(shape)} elements`;
  return {
    ...fileError("mismatch", message),
    notes: [
      ...notes,
      `compared as ${type}, with rtol ${rtol} and atol ${atol}`,
    ],
  };
}

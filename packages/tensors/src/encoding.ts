/** Between values and the little-endian bytes that hold them. */
import { type Format, fromInteger, toNumber } from "@linx/numerics";
import { DataError } from "./data-error.ts";
import {
  type Element,
  type ElementType,
  elementTypes,
  type Values,
} from "./element-types.ts";
import { NarrowFloats } from "./narrow-floats.ts";
import { indexText, type Shape } from "./shape.ts";

const narrowFloats = new Map<Format, NarrowFloats>();

/** Undefined for a type that JavaScript has. */
function narrowFloatsOf(type: ElementType): NarrowFloats | undefined {
  const { size, format } = elementTypes[type];
  if (!format || size > 2) return undefined;

  const floats = narrowFloats.get(format) ?? new NarrowFloats(format);
  narrowFloats.set(format, floats);
  return floats;
}

/** The elements of a type that JavaScript has, and the bit patterns of any other. */
function viewOf(type: ElementType, buffer: ArrayBuffer): Values {
  const { size, array, format } = elementTypes[type];
  if (!format || size > 2) return new array(buffer);
  return size === 2 ? new Uint16Array(buffer) : new Uint8Array(buffer);
}

export function decode(type: ElementType, bytes: Uint8Array): Values {
  const floats = narrowFloatsOf(type);
  // A copy starts on a boundary, as a typed array must.
  const stored = viewOf(type, new Uint8Array(bytes).buffer);
  return floats ? floats.decode(stored as Uint16Array) : stored;
}

/** Floats are rounded to nearest even. Nothing else about a value may be lost. */
export function encode(
  type: ElementType,
  values: ArrayLike<Element>,
  shape: Shape,
): Uint8Array {
  const { buffer } = convert(type, values, (at) => {
    const place = values.length > 1 ? ` at ${indexText(shape, at)}` : "";
    throw new DataError(`${values[at]}${place} does not fit in ${type}`);
  });
  return new Uint8Array(buffer);
}

/** The nearest floats of a type, with NaN for a value that does not fit. */
export function rounded(type: ElementType, values: ArrayLike<Element>): Values {
  const misfits: number[] = [];
  const stored = convert(type, values, (at) => misfits.push(at));
  const numbers = narrowFloatsOf(type)?.decode(stored as Uint16Array) ?? stored;
  for (const at of misfits) numbers[at] = Number.NaN;
  return numbers;
}

/** `onMisfit` is told of a fraction in an integer type, and of a value beyond the type's range. */
function convert(
  type: ElementType,
  values: ArrayLike<Element>,
  onMisfit: (at: number) => void,
): Values {
  const { size, format } = elementTypes[type];
  const stored = viewOf(type, new ArrayBuffer(values.length * size));
  if (!format) {
    storeIntegers(values, stored, onMisfit);
    return stored;
  }

  const numbers = numbersFor(format, values, onMisfit);
  const floats = narrowFloatsOf(type);
  if (floats) floats.encode(numbers, stored, onMisfit);
  else storeFloats(numbers, stored, onMisfit);
  return stored;
}

function storeIntegers(
  values: ArrayLike<Element>,
  stored: Values,
  onMisfit: (at: number) => void,
): void {
  const isBig = stored.BYTES_PER_ELEMENT === 8;
  for (let at = 0; at < values.length; at++) {
    const value = values[at] as Element;
    if (!isWhole(value)) onMisfit(at);
    else {
      const whole = isBig ? BigInt(value) : Number(value);
      stored[at] = whole;
      if (stored[at] !== whole) onMisfit(at);
    }
  }
}

function storeFloats(
  numbers: ArrayLike<number>,
  stored: Values,
  onMisfit: (at: number) => void,
): void {
  for (let at = 0; at < numbers.length; at++) {
    const x = numbers[at] as number;
    // A NaN loses its sign and payload, as it does in arithmetic.
    stored[at] = Number.isNaN(x) ? Number.NaN : x;
    if (Number.isFinite(x) && !Number.isFinite(stored[at])) onMisfit(at);
  }
}

/** Numbers that round as the values do. An integer too long for a double is rounded to the format at once. */
function numbersFor(
  format: Format,
  values: ArrayLike<Element>,
  onMisfit: (at: number) => void,
): ArrayLike<number> {
  if (ArrayBuffer.isView(values) && typeof values[0] === "number")
    return values as ArrayLike<number>;

  const numbers = new Float64Array(values.length);
  for (let at = 0; at < values.length; at++) {
    const value = values[at] as Element;
    numbers[at] = Number(value);
    if (typeof value === "number" || Number.isSafeInteger(numbers[at]))
      continue;

    numbers[at] = toNumber(format, fromInteger(format, value));
    if (!Number.isFinite(numbers[at])) onMisfit(at);
  }
  return numbers;
}

export function isWhole(value: Element): boolean {
  return typeof value === "bigint" || Number.isInteger(value);
}

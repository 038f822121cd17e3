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
function viewOf(type: ElementType, bytes: Uint8Array): Values {
  const { size, format } = elementTypes[type];
  const isNative = !format || size > 2;
  const { array } = elementTypes[isNative ? type : size === 2 ? "u16" : "u8"];
  // A typed array must start on a boundary, as a copy does.
  const { buffer, byteOffset } =
    bytes.byteOffset % size === 0 ? bytes : new Uint8Array(bytes);
  return new array(buffer as ArrayBuffer, byteOffset, bytes.length / size);
}

/** The result may share its memory with `bytes`. */
export function decode(type: ElementType, bytes: Uint8Array): Values {
  const floats = narrowFloatsOf(type);
  const stored = viewOf(type, bytes);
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

/** Whether `bytes` are what `encode` gives. That is far quicker to learn than how two arrays differ. */
export function isEncodingOf(
  type: ElementType,
  bytes: Uint8Array,
  values: ArrayLike<Element>,
): boolean {
  let misfits = 0;
  const wanted = convert(type, values, () => misfits++);
  const stored = viewOf(type, bytes);
  for (let at = 0; at < stored.length; at++)
    if (stored[at] !== wanted[at]) return false;
  return misfits === 0;
}

/** `onMisfit` is told of a fraction in an integer type, and of a value beyond the type's range. */
function convert(
  type: ElementType,
  values: ArrayLike<Element>,
  onMisfit: (at: number) => void,
): Values {
  const { size, format } = elementTypes[type];
  const stored = viewOf(type, new Uint8Array(values.length * size));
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

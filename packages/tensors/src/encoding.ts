/** Between values and the little-endian bytes that hold them. */
import { type Format, fromInteger, fromNumber, toNumber } from "@linx/numerics";
import { DataError } from "./data-error.ts";
import {
  type Element,
  type ElementType,
  elementTypes,
  type Values,
} from "./element-types.ts";
import { indexText, type Shape } from "./shape.ts";

/** Memoises `toNumber`, which is slow, for formats of up to 16 bits. */
const knownValues = new Map<Format, number[]>();

function narrowValue(format: Format, pattern: number): number {
  const known = knownValues.get(format) ?? new Array<number>(2 ** 16);
  knownValues.set(format, known);
  known[pattern] ??= toNumber(format, BigInt(pattern));
  return known[pattern];
}

export function decode(type: ElementType, bytes: Uint8Array): Values {
  const { size, array, format } = elementTypes[type];
  // A copy starts on a boundary, as a typed array must.
  const { buffer } = new Uint8Array(bytes);
  if (!format || size > 2) return new array(buffer);

  const patterns = new (size === 2 ? Uint16Array : Uint8Array)(buffer);
  return new Float32Array(patterns).map((bits) => narrowValue(format, bits));
}

/** Floats are rounded to nearest even. Nothing else about a value may be lost. */
export function encode(
  type: ElementType,
  values: ArrayLike<Element>,
  shape: Shape,
): Uint8Array {
  const { size } = elementTypes[type];
  const bytes = new Uint8Array(values.length * size);
  const word = new BigUint64Array(1);
  const lowBytes = new Uint8Array(word.buffer, 0, size);

  for (let at = 0; at < values.length; at++) {
    const value = values[at] as Element;
    const pattern = patternOf(type, value);
    if (pattern === undefined) {
      const place = values.length > 1 ? ` at ${indexText(shape, at)}` : "";
      throw new DataError(`${value}${place} does not fit in ${type}`);
    }
    word[0] = pattern;
    bytes.set(lowBytes, at * size);
  }
  return bytes;
}

/** None for a fraction in an integer type, or a value beyond the type's range. */
export function patternOf(
  type: ElementType,
  value: Element,
): bigint | undefined {
  const { size, format } = elementTypes[type];
  if (format) return floatPattern(format, size, value);
  if (!isWhole(value)) return undefined;

  const whole = BigInt(value);
  const wrap = type.startsWith("i") ? BigInt.asIntN : BigInt.asUintN;
  return wrap(8 * size, whole) === whole ? whole : undefined;
}

function floatPattern(
  format: Format,
  size: number,
  value: Element,
): bigint | undefined {
  const pattern =
    typeof value === "bigint"
      ? fromInteger(format, value)
      : fromNumber(format, value);
  const held =
    size > 2 ? toNumber(format, pattern) : narrowValue(format, Number(pattern));
  return Number.isFinite(held) || Object.is(held, value) ? pattern : undefined;
}

export function isWhole(value: Element): boolean {
  return typeof value === "bigint" || Number.isInteger(value);
}

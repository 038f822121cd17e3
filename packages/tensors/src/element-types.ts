/** The types that the elements of a tensor can have, and how people write their values on a command line. */
import { type Format, formats, storageFormats } from "@linx/numerics";
import { DataError } from "./data-error.ts";

export type Element = number | bigint;

// biome-ignore format: a line per sort
export type ElementType =
  | "i8" | "i16" | "i32" | "i64"
  | "u8" | "u16" | "u32" | "u64"
  | "f64" | "f32" | "f16" | "bf16"
  | "e4m3" | "e5m2" | "e8m0" | "hif8";

// biome-ignore format: a line per sort
export type Values =
  | Int8Array | Int16Array | Int32Array | BigInt64Array
  | Uint8Array | Uint16Array | Uint32Array | BigUint64Array
  | Float32Array | Float64Array;

interface ElementTypeInfo {
  readonly size: number;
  /** Holds every value exactly. Where JavaScript lacks the type, it is wider. */
  readonly array: {
    new (buffer: ArrayBuffer, offset: number, length: number): Values;
    readonly BYTES_PER_ELEMENT: number;
  };
  /** NumPy's kind and size, if it has the type. */
  readonly dtype?: string;
  /** Integers have none. */
  readonly format?: Format;
}

// biome-ignore format: a table
export const elementTypes: Readonly<Record<ElementType, ElementTypeInfo>> = {
  i8:   { size: 1, array: Int8Array,      dtype: "i1" },
  i16:  { size: 2, array: Int16Array,     dtype: "i2" },
  i32:  { size: 4, array: Int32Array,     dtype: "i4" },
  i64:  { size: 8, array: BigInt64Array,  dtype: "i8" },
  u8:   { size: 1, array: Uint8Array,     dtype: "u1" },
  u16:  { size: 2, array: Uint16Array,    dtype: "u2" },
  u32:  { size: 4, array: Uint32Array,    dtype: "u4" },
  u64:  { size: 8, array: BigUint64Array, dtype: "u8" },
  f64:  { size: 8, array: Float64Array,   dtype: "f8", format: formats.fp64 },
  f32:  { size: 4, array: Float32Array,   dtype: "f4", format: formats.fp32 },
  f16:  { size: 2, array: Float32Array,   dtype: "f2", format: formats.fp16 },
  bf16: { size: 2, array: Float32Array,                format: formats.bf16 },
  e4m3: { size: 1, array: Float32Array,                format: formats.e4m3 },
  e5m2: { size: 1, array: Float32Array,                format: formats.e5m2 },
  e8m0: { size: 1, array: Float32Array,                format: storageFormats.e8m0 },
  hif8: { size: 1, array: Float32Array,                format: storageFormats.hif8 },
};

export const elementTypeNames = Object.keys(elementTypes) as ElementType[];

export function isElementType(name: string): name is ElementType {
  return Object.hasOwn(elementTypes, name);
}

/** The typed arrays that no row above has. */
const otherArrays: Readonly<Record<string, ElementType>> = {
  Uint8ClampedArray: "u8",
  Float16Array: "f16",
};

/** By name, because a test runner's typed arrays may come from another realm. */
export function typeOfArray(array: object): ElementType | undefined {
  const name = Reflect.get(array, Symbol.toStringTag);
  const own = elementTypeNames.find(
    (at) => elementTypes[at].array.name === name,
  );
  return own ?? otherArrays[name];
}

export function parseInteger(text: string): bigint {
  const found = /^([-+]?)(\d+|0x[\da-f]+|0b[01]+)$/i.exec(text);
  if (!found) throw new DataError(`\`${text}\` is not an integer`);
  return BigInt(found[2] as string) * (found[1] === "-" ? -1n : 1n);
}

export function parseElement(type: ElementType, text: string): Element {
  if (!elementTypes[type].format) return parseInteger(text);

  const value = text.trim() === "" ? Number.NaN : Number(text);
  if (Number.isNaN(value) && text !== "NaN")
    throw new DataError(`\`${text}\` is not a number`);
  return value;
}

/**
 * Whether an array could hold the bit patterns of `type` as well as values for it. People keep the floats
 * that NumPy or JavaScript lacks in integers of their width, signed ones too in PyTorch.
 */
export function mayBeBitPatterns(
  values: ArrayLike<Element>,
  type: ElementType,
): boolean {
  const { size, format } = elementTypes[type];
  const own = typeOfArray(values);
  const isInteger = own === `u${8 * size}` || own === `i${8 * size}`;
  if (!format || size > 2 || !isInteger) return false;

  // FP16 holds every integer up to 2048, and as patterns those are only its least and greatest numbers.
  return (
    type !== "f16" || (values as Int16Array).some((x) => Math.abs(x) > 2048)
  );
}

/** What an expression can stand for, and how one value is made from another. */

import { hex } from "@linx/diagnostics";
import { allTypes, type DataType, dataTypes } from "@linx/isa";
import { countOf } from "@linx/tensors";
import { refuse } from "../refusal.ts";
import { elementsIn, numberOf } from "../views/elements.ts";
import type { Inspection } from "../views/inspection.ts";
import { memoryStorage, type Place, type Storage } from "../views/places.ts";

export interface Scalar {
  readonly kind: "scalar";
  readonly type: DataType;
  readonly bits: bigint;
  /** Where it lies, if it is in memory. */
  readonly address?: number;
  /** Absent unless it can be changed. */
  readonly place?: Place;
  /** How it prints unless a format is given. */
  readonly format?: "a" | "x";
}

/** A symbol stands for its address, and `*` for the doubleword there, until either is given a type. */
export interface UntypedMemory {
  readonly kind: "symbol" | "pointee";
  readonly address: number;
  readonly size?: number;
}

export interface Lanes {
  readonly kind: "lanes";
  readonly type: DataType;
  readonly lanes: readonly bigint[];
  readonly placeOf: (lane: number) => Place;
  readonly isActive: (lane: number) => boolean;
}

/** End exclusive. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A row or a matrix. A selection from it keeps its indices. */
export interface Table {
  readonly kind: "table";
  readonly type: DataType;
  readonly ranges: readonly Range[];
  readonly bitsAt: (indices: readonly number[]) => bigint;
  readonly placeAt: (indices: readonly number[]) => Place;
  readonly addressAt?: (indices: readonly number[]) => number;
  /** Of a whole tile, to be read as another type. */
  readonly whole?: Bytes;
  readonly isSelected?: boolean;
  readonly heading?: string;
}

export interface Bytes {
  readonly bytes: Uint8Array;
  readonly storage: Storage;
}

export type ExpressionValue = Scalar | UntypedMemory | Lanes | Table;

/** By the names of `--load`, such as `f32` and `i8`, or by those of tile headers. */
export function typeNamed(name: string): DataType {
  const wanted = name
    .toLowerCase()
    .replace(/^f(?=\d)/, "fp")
    .replace(/^i(?=\d)/, "s");
  return (
    allTypes.find((type) => type.name.toLowerCase() === wanted) ??
    refuse(
      `there is no type \`${name}\`: try i8 to i64, u8 to u64, f16, bf16, f32 or f64`,
    )
  );
}

export function scalarOf(number: bigint | number): Scalar {
  if (typeof number === "bigint")
    return { kind: "scalar", type: dataTypes.S64, bits: number };

  const [bits = 0n] = new BigUint64Array(Float64Array.of(number).buffer);
  return { kind: "scalar", type: dataTypes.FP64, bits };
}

export function pointerTo(address: number | bigint): Scalar {
  return {
    kind: "scalar",
    type: dataTypes.U64,
    bits: BigInt(address),
    format: "a",
  };
}

/** Gives untyped memory its default meaning: a symbol is its address, and `*p` a doubleword. */
export function resolved(
  value: ExpressionValue,
  state: Inspection,
): Exclude<ExpressionValue, UntypedMemory> {
  if (value.kind === "symbol") return pointerTo(value.address);
  if (value.kind !== "pointee")
    return value as Exclude<ExpressionValue, UntypedMemory>;
  return inMemory(state, value.address, dataTypes.S64, []);
}

/** A vector counts as its element in `lane`. */
export function numberIn(
  value: ExpressionValue,
  state: Inspection,
  lane: number,
): bigint | number {
  const known = resolved(value, state);
  if (known.kind === "table")
    refuse(
      "this is an array, and a number is needed: choose an element, as in `[0]`",
    );
  return numberOf(
    known.type,
    known.kind === "lanes" ? (known.lanes[lane] ?? 0n) : known.bits,
  );
}

/** Of a value that lies in memory. */
export function addressOf(value: ExpressionValue): number | undefined {
  if (value.kind === "lanes") return undefined;
  if (value.kind !== "table") return value.address;
  return value.addressAt?.(value.ranges.map(({ start }) => start));
}

/** From its first byte in memory to its last. */
export function extentOf(value: Scalar | Lanes | Table): Range | undefined {
  const start = addressOf(value);
  if (start === undefined) return undefined;

  const last =
    value.kind === "table"
      ? value.addressAt?.(value.ranges.map(({ end }) => end - 1))
      : start;
  return { start, end: (last ?? start) + Math.ceil(value.type.bits / 8) };
}

export function bytesAt(
  state: Inspection,
  address: number,
  length: number,
): Uint8Array {
  const bytes = length === 1 ? "1 byte" : `${length} bytes`;
  return (
    state.memory(address, length) ??
    refuse(
      `cannot read ${bytes} at ${hex(address)}: that is outside the program's memory`,
    )
  );
}

/** `value:type` or `value:type:shape`. Reinterprets the bits, and converts nothing. */
export function retyped(
  value: ExpressionValue,
  type: DataType,
  shape: readonly number[] | undefined,
  state: Inspection,
): ExpressionValue {
  const address = addressOf(value);
  if (address !== undefined) {
    const size = value.kind === "symbol" ? (value.size ?? 0) : 0;
    const count = Math.floor((8 * size) / type.bits);
    return inMemory(state, address, type, shape ?? (count > 1 ? [count] : []));
  }

  if (value.kind === "table" && value.whole) {
    const room = Math.floor((8 * value.whole.bytes.length) / type.bits);
    if (shape && countOf(shape) > room)
      refuse(
        `the tile has room for ${room} elements of ${type.name}, not ${countOf(shape)}`,
      );
    return tableIn(value.whole, type, shape ?? [room]);
  }

  if (shape || (value.kind !== "scalar" && value.kind !== "lanes"))
    refuse(
      "only memory or a whole tile takes this type and shape: memory is written as in `*$a0:f32:8`",
    );
  if (type.bits > value.type.bits)
    refuse(
      `the value has ${value.type.bits} bits, and ${type.name} has ${type.bits}`,
    );
  return value.kind === "lanes"
    ? { ...value, type }
    : { kind: "scalar", type, bits: value.bits, place: value.place };
}

function inMemory(
  state: Inspection,
  address: number,
  type: DataType,
  shape: readonly number[],
): Scalar | Table {
  const bytes = bytesAt(
    state,
    address,
    Math.ceil((countOf(shape) * type.bits) / 8),
  );
  const storage = memoryStorage(address);
  if (shape.length === 0) {
    const bits = elementsIn(bytes, type)(0);
    return { kind: "scalar", type, bits, address, place: storage(0) };
  }

  return {
    ...tableIn({ bytes, storage }, type, shape),
    addressAt: (indices) =>
      address + Math.floor((offsetOf(shape, indices) * type.bits) / 8),
  };
}

/** By rows, with no gaps. */
export function tableIn(
  whole: Bytes,
  type: DataType,
  shape: readonly number[],
): Table {
  const element = elementsIn(whole.bytes, type);
  return {
    kind: "table",
    type,
    ranges: shape.map((end) => ({ start: 0, end })),
    bitsAt: (indices) => element(offsetOf(shape, indices)),
    placeAt: (indices) => whole.storage(offsetOf(shape, indices) * type.bits),
    whole,
  };
}

function offsetOf(
  shape: readonly number[],
  indices: readonly number[],
): number {
  return shape.reduce(
    (offset, length, at) => offset * length + (indices[at] ?? 0),
    0,
  );
}

/** A range that leaves out an end goes as far as there are elements. */
export type Selector = number | Partial<Range>;

/** `value[i]`, `value[i, j]` and `value[first..end]`. */
export function select(
  value: ExpressionValue,
  selectors: readonly Selector[],
): ExpressionValue {
  const table = asTable(value);
  if (selectors.length > table.ranges.length)
    refuse(
      `it has ${table.ranges.length === 1 ? "1 dimension" : "2 dimensions"}, not ${selectors.length}`,
    );

  const chosen = table.ranges.map((range, at) =>
    within(range, selectors[at] ?? {}),
  );
  const ranges = chosen.filter((each) => typeof each !== "number");
  const inWhole = (indices: readonly number[]): number[] => {
    const free = [...indices];
    return chosen.map((each) =>
      typeof each === "number" ? each : (free.shift() ?? 0),
    );
  };

  const { type, bitsAt, placeAt, addressAt } = table;
  if (ranges.length === 0)
    return {
      kind: "scalar",
      type,
      bits: bitsAt(inWhole([])),
      address: addressAt?.(inWhole([])),
      place: placeAt(inWhole([])),
    };
  return {
    kind: "table",
    type,
    ranges,
    bitsAt: (indices) => bitsAt(inWhole(indices)),
    placeAt: (indices) => placeAt(inWhole(indices)),
    addressAt: addressAt && ((indices) => addressAt(inWhole(indices))),
    isSelected: true,
  };
}

export function asTable(value: ExpressionValue): Table {
  if (value.kind === "table") return value;
  if (value.kind !== "lanes")
    refuse(
      "only an array has elements: give memory a type first, as in `x:f32[3]` or `*$a0:f32:8[3]`",
    );

  const { type, lanes, placeOf } = value;
  const ranges = [{ start: 0, end: lanes.length }];
  return {
    kind: "table",
    type,
    ranges,
    bitsAt: ([lane = 0]) => lanes[lane] ?? 0n,
    placeAt: ([lane = 0]) => placeOf(lane),
  };
}

export function shapeOf({ ranges }: Table): number[] {
  return ranges.map(({ start, end }) => end - start);
}

/** The indices of each element, by rows. */
export function* indicesOf({ ranges }: Table): Generator<number[]> {
  const [rows = { start: 0, end: 0 }, columns] = ranges;
  for (let row = rows.start; row < rows.end; row++) {
    if (!columns) yield [row];
    else for (let at = columns.start; at < columns.end; at++) yield [row, at];
  }
}

/** Types a bare symbol: `i64` if it has 8 bytes, or else the widest of `i32`, `i16` and `i8` that divides its size. */
export function typedIfSymbol(
  value: ExpressionValue,
  state: Inspection,
): ExpressionValue {
  if (value.kind !== "symbol" || !value.size) return value;

  const { size } = value;
  const bytes =
    size === 8 ? size : ([4, 2].find((each) => size % each === 0) ?? 1);
  return retyped(value, typeNamed(`i${8 * bytes}`), undefined, state);
}

function within(range: Range, selector: Selector): number | Range {
  const isOne = typeof selector === "number";
  const { start = range.start, end = range.end } = isOne
    ? { start: selector, end: selector + 1 }
    : selector;

  if (start < range.start || end > range.end || start >= end) {
    const wanted = isOne ? start : `${start}..${end}`;
    refuse(
      `there is nothing at [${wanted}]: the indices go from ${range.start} to ${range.end - 1}`,
    );
  }
  return isOne ? start : { start, end };
}

/**
 * Fixed-size little-endian records, each described once for reading and writing.
 * A plain object for each record suits those that a file has few of. Sections,
 * symbols and relocations come by the hundred thousand, so their readers and
 * writers go straight to the bytes, with the `offsets` of the fields.
 */
import { FormatError } from "./errors.ts";

/** `u53` has 64 bits in the file, and must fit a JavaScript number. */
type Scalar = "u8" | "u16" | "u32" | "u53" | "u64" | "i64";

export type Fields = Readonly<Record<string, Scalar>>;

export type Values<F extends Fields> = {
  readonly [Name in keyof F]: F[Name] extends "u64" | "i64" ? bigint : number;
};

const sizes = { u8: 1, u16: 2, u32: 4, u53: 8, u64: 8, i64: 8 };

/** The upper half of a `u53` is below this. */
const upperLimit = 2 ** 21;

interface Field {
  readonly name: string;
  readonly scalar: Scalar;
  readonly at: number;
}

export class RecordFormat<const F extends Fields> {
  readonly name: string;
  readonly size: number = 0;
  readonly offsets: { readonly [Name in keyof F]: number };
  readonly #fields: Field[] = [];
  readonly #limited: readonly Field[];

  constructor(name: string, fields: F) {
    this.name = name;
    for (const [name, scalar] of Object.entries(fields)) {
      this.#fields.push({ name, scalar, at: this.size });
      this.size += sizes[scalar];
    }
    this.#limited = this.#fields.filter(({ scalar }) => scalar === "u53");
    this.offsets = Object.fromEntries(
      this.#fields.map(({ name, at }) => [name, at]),
    ) as Record<keyof F, number>;
  }

  /** A view of whole records, in which every `u53` is known to fit. */
  view(bytes: Uint8Array): DataView {
    const view = viewOf(bytes);
    const { size } = this;
    const limited = this.#limited;
    for (let row = 0; row < bytes.length; row += size) {
      for (let index = 0; index < limited.length; index++) {
        const { name, at } = limited[index] as Field;
        if (view.getUint32(row + at + 4, true) >= upperLimit)
          throw this.#beyondLimit(name, view.getBigUint64(row + at, true));
      }
    }
    return view;
  }

  /** The record that `bytes` begin with. */
  decode(bytes: Uint8Array): Values<F> {
    return this.#read(this.view(bytes.subarray(0, this.size)), 0);
  }

  decodeTable(bytes: Uint8Array): Values<F>[] {
    const length = Math.floor(bytes.length / this.size);
    const view = this.view(bytes.subarray(0, length * this.size));
    return Array.from({ length }, (_, row) =>
      this.#read(view, row * this.size),
    );
  }

  /** Absent fields are zero. */
  encodeTable(records: readonly Partial<Values<F>>[]): Uint8Array {
    const bytes = new Uint8Array(records.length * this.size);
    const view = viewOf(bytes);
    for (const [row, record] of records.entries()) {
      for (const { name, scalar, at } of this.#fields) {
        store(view, row * this.size + at, scalar, record[name] ?? 0);
      }
    }
    return bytes;
  }

  #read(view: DataView, start: number): Values<F> {
    const record: Record<string, number | bigint> = {};
    for (const { name, scalar, at } of this.#fields)
      record[name] = load(view, start + at, scalar);
    return record as Values<F>;
  }

  #beyondLimit(field: string, value: bigint): FormatError {
    return new FormatError(
      `the ${field} in a ${this.name} is 0x${value.toString(16)}, beyond the limit of 2^53`,
    );
  }
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function getU53(view: DataView, at: number): number {
  const lower = view.getUint32(at, true);
  const upper = view.getUint32(at + 4, true);
  return upper === 0 ? lower : upper * 2 ** 32 + lower;
}

export function isZero64(view: DataView, at: number): boolean {
  return (view.getInt32(at, true) | view.getInt32(at + 4, true)) === 0;
}

export function setU53(view: DataView, at: number, value: number): void {
  view.setUint32(at, value, true);
  view.setUint32(at + 4, Math.floor(value / 2 ** 32), true);
}

function load(view: DataView, at: number, scalar: Scalar): number | bigint {
  switch (scalar) {
    case "u8":
      return view.getUint8(at);
    case "u16":
      return view.getUint16(at, true);
    case "u32":
      return view.getUint32(at, true);
    case "u53":
      return getU53(view, at);
    case "u64":
      return view.getBigUint64(at, true);
    case "i64":
      return view.getBigInt64(at, true);
  }
}

function store(
  view: DataView,
  at: number,
  scalar: Scalar,
  value: number | bigint,
): void {
  if (scalar === "u8") view.setUint8(at, Number(value));
  else if (scalar === "u16") view.setUint16(at, Number(value), true);
  else if (scalar === "u32") view.setUint32(at, Number(value), true);
  else view.setBigUint64(at, BigInt(value), true);
}

export function alignUp(value: number, alignment: number): number {
  return Math.ceil(value / alignment) * alignment;
}

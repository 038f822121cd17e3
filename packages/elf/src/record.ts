/** Fixed-size little-endian records, each described once for reading and writing. */
import { Unreadable } from "./unreadable.ts";

/** `u53` has 64 bits in the file, and must fit a JavaScript number. */
type Scalar = "u8" | "u16" | "u32" | "u53" | "u64" | "i64";

export type Fields = Readonly<Record<string, Scalar>>;

export type Values<F extends Fields> = {
  readonly [Name in keyof F]: F[Name] extends "u64" | "i64" ? bigint : number;
};

const sizes = { u8: 1, u16: 2, u32: 4, u53: 8, u64: 8, i64: 8 };

export class RecordFormat<const F extends Fields> {
  readonly name: string;
  readonly size: number = 0;
  readonly #fields: { name: string; scalar: Scalar; at: number }[] = [];

  constructor(name: string, fields: F) {
    this.name = name;
    for (const [name, scalar] of Object.entries(fields)) {
      this.#fields.push({ name, scalar, at: this.size });
      this.size += sizes[scalar];
    }
  }

  /** The record that `bytes` begin with. */
  decode(bytes: Uint8Array): Values<F> {
    return this.#read(viewOf(bytes), 0);
  }

  decodeTable(bytes: Uint8Array): Values<F>[] {
    const view = viewOf(bytes);
    const length = Math.floor(bytes.length / this.size);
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
    for (const { name, scalar, at } of this.#fields) {
      const value = load(view, start + at, scalar);
      if (scalar === "u53" && !Number.isSafeInteger(value)) {
        const exact = view.getBigUint64(start + at, true).toString(16);
        throw new Unreadable(
          `the ${name} in a ${this.name} is 0x${exact}, beyond the limit of 2^53`,
        );
      }
      record[name] = value;
    }
    return record as Values<F>;
  }
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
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
      return Number(view.getBigUint64(at, true));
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
  switch (scalar) {
    case "u8":
      view.setUint8(at, Number(value));
      break;
    case "u16":
      view.setUint16(at, Number(value), true);
      break;
    case "u32":
      view.setUint32(at, Number(value), true);
      break;
    case "u53":
    case "u64":
    case "i64":
      view.setBigUint64(at, BigInt(value), true);
      break;
  }
}

export function alignUp(value: number, alignment: number): number {
  return Math.ceil(value / alignment) * alignment;
}

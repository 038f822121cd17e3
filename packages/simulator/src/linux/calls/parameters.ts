/** How a system call reads its parameters, and writes its results. */
import type { OpenFile } from "../descriptors.ts";
import type { Process } from "../process.ts";

/** Returns its result, or throws a `Failure`. */
export type SystemCall = (process: Process, ...parameters: bigint[]) => number;

export type CallTable = readonly (readonly [number, SystemCall])[];

export function int(value: bigint): number {
  return Number(BigInt.asIntN(32, value));
}

export function unsigned(value: bigint): number {
  return Number(BigInt.asUintN(64, value));
}

export function fileOf(process: Process, descriptor: bigint): OpenFile {
  return process.descriptors.get(int(descriptor)).file;
}

/** Writes the bytes to guest memory, and returns their number. */
export function put(
  { memory }: Process,
  address: bigint,
  bytes: Uint8Array,
): number {
  memory.writableBytes(address, bytes.length).set(bytes);
  return bytes.length;
}

export type Field = readonly [offset: number, size: number, value: number];

/** A C structure, with zeros in its other fields. */
export function structure(size: number, fields: readonly Field[]): Uint8Array {
  const bytes = new Uint8Array(size);
  for (const [offset, width, value] of fields) {
    const word = BigInt64Array.of(BigInt(value));
    bytes.set(new Uint8Array(word.buffer, 0, width), offset);
  }
  return bytes;
}

export function cString(text: string): Uint8Array {
  return new TextEncoder().encode(`${text}\0`);
}

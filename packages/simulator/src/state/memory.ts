/**
 * Guest memory is one flat window of addresses: the program's image, then its heap, then its
 * stack. One gap in it, between those two, is not mapped. See memory-map.ts for where it lies in the WebAssembly memory.
 */
import { hex } from "@linx/diagnostics";
import { limitSlots } from "./memory-map.ts";
import { Trap } from "./traps.ts";

/** End exclusive. */
export interface AddressRange {
  readonly start: number;
  readonly end: number;
}

export const accessKinds = ["load", "store"] as const;
export type AccessKind = (typeof accessKinds)[number];

/** Memory-mapped devices, at addresses outside the window. */
export interface Devices {
  load(address: number): bigint | undefined;
  /** The handler of stores to an address, if a device is there. */
  portAt(address: number): ((value: bigint) => void) | undefined;
}

export interface MemoryEvents {
  /** An access is about to reach memory. Those to devices are not included. */
  memoryAccess(kind: AccessKind, address: number, size: number): void;
  deviceStore(address: number, size: number, bits: bigint): void;
}

/** Records the accesses of a transaction, so that a trap can roll them back. */
export interface Journal {
  /** Called before the access has any effect, so it may refuse it with a trap. */
  access(kind: AccessKind, address: number, size: number): void;
  /** Defers a store to a device until the transaction has succeeded. */
  postpone(store: () => void): void;
}

const wasmPageSize = 0x10000;
/** Padding at the end, since a SIMD access also takes in the inactive lanes of its group. */
const overread = 1024;

export class Memory {
  readonly wasm: WebAssembly.Memory;
  /** A view of all of `wasm`, with no checks. */
  readonly view: DataView;
  readonly window: AddressRange;
  /** The part of the window above everything that is read-only. */
  readonly freelyWritable: AddressRange;
  /** Added to a guest address, gives its offset in `wasm`. */
  readonly bias: number;
  /** The bytes that `lr` has reserved. A store into them ends the reservation. */
  reservation: AddressRange | undefined;
  observer: MemoryEvents | undefined;
  journal: Journal | undefined;
  /** How many bytes `bytes`, `writableBytes` and `isBlank` have been asked for. */
  bulkBytes = 0;

  #gap!: AddressRange;
  #stackLimit = 0;
  readonly #readOnly: readonly AddressRange[];
  readonly #devices: Devices;

  constructor(
    guestOffset: number,
    window: AddressRange,
    readOnly: readonly AddressRange[],
    devices: Devices,
  ) {
    const size = guestOffset + window.end - window.start + overread;
    const pages = Math.ceil(size / wasmPageSize);
    this.wasm = new WebAssembly.Memory({ initial: pages, maximum: pages });
    this.window = window;
    const start = readOnly.reduce(
      (at, { end }) => Math.max(at, end),
      window.start,
    );
    this.freelyWritable = { start, end: window.end };
    this.bias = guestOffset - window.start;
    this.view = new DataView(this.wasm.buffer);
    this.#readOnly = readOnly;
    this.#devices = devices;
    this.gap = { start: window.end, end: window.end };
  }

  /** The unmapped part of the window. Its start never moves down, and translated code relies on that. */
  get gap(): AddressRange {
    return this.#gap;
  }

  set gap(gap: AddressRange) {
    this.#gap = gap;
    this.#publish(limitSlots.gapStart, gap.start);
    this.#publish(limitSlots.gapEnd, gap.end);
  }

  /** All from here up stays mapped, and the stack must grow before sp goes lower. Zero on bare metal. */
  get stackLimit(): number {
    return this.#stackLimit;
  }

  set stackLimit(limit: number) {
    this.#stackLimit = limit;
    this.#publish(limitSlots.stack, limit);
  }

  load(address: bigint, size: number, signed = false): bigint {
    const at = Number(address);
    if (this.isMapped(at, size)) {
      this.#announceLoad(at, size);
      return extended(readBits(this.view, at + this.bias, size), size, signed);
    }

    const bits = this.#devices.load(at);
    if (bits === undefined) throw this.#unmapped("load", address, size);
    this.journal?.access("load", at, size);
    return extended(bits, size, signed);
  }

  store(address: bigint, size: number, value: bigint): void {
    const at = Number(address);
    const port = this.holds(at, size) ? undefined : this.#devices.portAt(at);

    if (!port) {
      this.#announceStore(address, size);
      writeBits(this.view, at + this.bias, size, value);
      return;
    }

    const bits = BigInt.asUintN(8 * size, value);
    const storeToDevice = (): void => {
      this.observer?.deviceStore(at, size, bits);
      port(bits);
    };
    this.journal?.access("store", at, size);
    if (this.journal) this.journal.postpone(storeToDevice);
    else storeToDevice();
  }

  /** A live view, for reading. */
  bytes(address: bigint, length: number): Uint8Array {
    if (length === 0) return new Uint8Array();
    if (!this.isMapped(Number(address), length))
      throw this.#unmapped("load", address, length);
    this.#announceLoad(Number(address), length);
    this.bulkBytes += length;
    return this.peek(Number(address), length);
  }

  /** A live view, for writing. */
  writableBytes(address: bigint, length: number): Uint8Array {
    if (length === 0) return new Uint8Array();
    this.#announceStore(address, length);
    this.bulkBytes += length;
    return this.peek(Number(address), length);
  }

  /** The bytes before the first NUL, and at most `limit` of them. */
  string(address: bigint, limit = Infinity): Uint8Array {
    let length = 0;
    while (length < limit && this.load(address + BigInt(length), 1) !== 0n)
      length++;
    return this.bytes(address, length);
  }

  /** Whether these bytes are memory, and not a device or nothing. */
  holds(address: number, size: number): boolean {
    return address >= this.window.start && address + size <= this.window.end;
  }

  /** Whether the program may load these bytes from memory. */
  isMapped(address: number, size: number): boolean {
    const gap = this.#gap;
    const isInGap = overlaps(gap, address, size) && gap.start < gap.end;
    return this.holds(address, size) && !isInGap;
  }

  /** The addresses at which an access can neither trap nor reach a device, unless it is in the gap. */
  plainRange(kind: AccessKind): AddressRange {
    return kind === "load" ? this.window : this.freelyWritable;
  }

  mayStore(address: number, size: number): boolean {
    const isReadOnly = (range: AddressRange): boolean =>
      overlaps(range, address, size);
    return this.isMapped(address, size) && !this.#readOnly.some(isReadOnly);
  }

  /** Traps if a store would, and otherwise does nothing. */
  checkStore(address: bigint, size: number): void {
    const at = Number(address);
    if (!this.isMapped(at, size)) throw this.#unmapped("store", address, size);
    if (at >= this.freelyWritable.start) return;
    if (this.#readOnly.some((range) => overlaps(range, at, size)))
      throw fault("store", address, size, "it is code or read-only data");
  }

  /** A live view of bytes that `holds` accepts, for the host. No observer or journal sees it. */
  peek(address: number, length: number): Uint8Array {
    return new Uint8Array(this.view.buffer, address + this.bias, length);
  }

  /** Whether these whole pages hold only zeros. No observer or journal sees it. */
  isBlank(address: number, size: number): boolean {
    this.bulkBytes += size;
    const { buffer } = this.view;
    const words = new Int32Array(buffer, address + this.bias, size / 4);
    for (let at = 0; at < words.length; at++) if (words[at] !== 0) return false;
    return true;
  }

  #publish(slot: number, value: number): void {
    this.view.setBigUint64(8 * slot, BigInt(value), true);
  }

  #unmapped(access: AccessKind, address: bigint, size: number): Trap {
    const trap = fault(access, address, size, "nothing is there");
    if (!this.holds(Number(address), size)) return trap;

    const { start, end } = this.#gap;
    return trap.noting(
      `no memory is mapped from ${hex(start)} to ${hex(end)}, between the program's data and its stack`,
    );
  }

  #announceLoad(address: number, size: number): void {
    this.journal?.access("load", address, size);
    this.observer?.memoryAccess("load", address, size);
  }

  #announceStore(address: bigint, size: number): void {
    this.checkStore(address, size);

    const at = Number(address);
    this.journal?.access("store", at, size);
    if (this.reservation && overlaps(this.reservation, at, size))
      this.reservation = undefined;
    this.observer?.memoryAccess("store", at, size);
  }
}

export function overlaps(
  range: AddressRange,
  address: number,
  size: number,
): boolean {
  return address < range.end && range.start < address + size;
}

/** Its end is not above its start if they share nothing. */
export function intersection(a: AddressRange, b: AddressRange): AddressRange {
  return { start: Math.max(a.start, b.start), end: Math.min(a.end, b.end) };
}

export function readBits(view: DataView, offset: number, size: number): bigint {
  if (size === 8) return view.getBigUint64(offset, true);
  if (size === 4) return BigInt(view.getUint32(offset, true));
  if (size === 2) return BigInt(view.getUint16(offset, true));
  return BigInt(view.getUint8(offset));
}

/** Loaded bits as a register holds them, which is as a signed 64-bit value. */
export function extended(bits: bigint, size: number, signed: boolean): bigint {
  return signed || size === 8 ? BigInt.asIntN(8 * size, bits) : bits;
}

export function writeBits(
  view: DataView,
  offset: number,
  size: number,
  value: bigint,
): void {
  const bits = BigInt.asUintN(8 * size, value);
  if (size === 8) view.setBigUint64(offset, bits, true);
  else if (size === 4) view.setUint32(offset, Number(bits), true);
  else if (size === 2) view.setUint16(offset, Number(bits), true);
  else view.setUint8(offset, Number(bits));
}

export function concatenate(pieces: readonly Uint8Array[]): Uint8Array {
  const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
  const joined = new Uint8Array(size);

  let offset = 0;
  for (const piece of pieces) {
    joined.set(piece, offset);
    offset += piece.length;
  }

  return joined;
}

function fault(
  access: AccessKind,
  address: bigint,
  size: number,
  reason: string,
): Trap {
  const bytes = size === 1 ? "1 byte" : `${size} bytes`;
  return new Trap(
    "memory",
    `cannot ${access} ${bytes} at ${hex(BigInt.asUintN(64, address))}: ${reason}`,
  ).raising(access, address);
}

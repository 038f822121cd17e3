/** Just enough of the WebAssembly binary format to write modules of one function. */

export const types = {
  i32: 0x7f,
  i64: 0x7e,
  v128: 0x7b,
  none: 0x40,
} as const;

// biome-ignore format: a line per sort
export const op = {
  unreachable: 0x00, block: 0x02, loop: 0x03, if: 0x04, else: 0x05, end: 0x0b, br: 0x0c, brIf: 0x0d, return: 0x0f,
  call: 0x10, callIndirect: 0x11, returnCallIndirect: 0x13, drop: 0x1a, select: 0x1b,
  localGet: 0x20, localSet: 0x21, localTee: 0x22,
  load32: 0x28, load64: 0x29, load16U32: 0x2f,
  load8S: 0x30, load8U: 0x31, load16S: 0x32, load16U: 0x33, load32S: 0x34, load32U: 0x35,
  store64: 0x37, store8: 0x3c, store16: 0x3d, store32: 0x3e,
  const32: 0x41, const64: 0x42,
  eqz32: 0x45, eq32: 0x46, ltU32: 0x49, leS32: 0x4c, leU32: 0x4d, geU32: 0x4f,
  add32: 0x6a, sub32: 0x6b, mul32: 0x6c, divU32: 0x6e, remU32: 0x70, and32: 0x71, or32: 0x72, shrU32: 0x76,
  eqz: 0x50, eq: 0x51, ne: 0x52, ltS: 0x53, ltU: 0x54, gtU: 0x56, leU: 0x58, geS: 0x59, geU: 0x5a,
  clz: 0x79, ctz: 0x7a, popcount: 0x7b,
  add: 0x7c, sub: 0x7d, mul: 0x7e, divS: 0x7f, divU: 0x80, remS: 0x81, remU: 0x82,
  and: 0x83, or: 0x84, xor: 0x85, shl: 0x86, shrS: 0x87, shrU: 0x88, rotateRight: 0x8a,
  wrap: 0xa7, extendU: 0xad, extend8S: 0xc2, extend16S: 0xc3, extend32S: 0xc4,
  bitsOfF32: 0xbc, bitsOfF64: 0xbd, f32OfBits: 0xbe, f64OfBits: 0xbf,
} as const;

function pushUnsigned(bytes: number[], value: number): void {
  let rest = value;
  for (; rest >= 128; rest = Math.floor(rest / 128))
    bytes.push((rest % 128) | 0x80);
  bytes.push(rest);
}

function pushSigned(bytes: number[], value: number): void {
  let rest = value;
  for (; rest < -64 || rest >= 64; rest = Math.floor(rest / 128))
    bytes.push((rest & 0x7f) | 0x80);
  bytes.push(rest & 0x7f);
}

function unsignedLeb(value: number): number[] {
  const bytes: number[] = [];
  pushUnsigned(bytes, value);
  return bytes;
}

/** Whatever identifies a block or loop to the code that branches to it. */
export type Label = unknown;

/** The body of a function `(i32) => void`, whose parameter is local 0. */
export class FunctionWriter {
  readonly #code: number[] = [];
  readonly #locals: number[] = [];
  /** The open blocks, innermost last. */
  readonly #labels: Label[] = [];

  local(type: number): number {
    return this.#locals.push(type);
  }

  /** Runtimes refuse a function with over 50,000 locals, or of over 7 MB. */
  get isWithinLimits(): boolean {
    return this.#locals.length < 50_000 && this.#code.length < 7_000_000;
  }

  emit(...bytes: number[]): this {
    this.#code.push(...bytes);
    return this;
  }

  get(local: number): this {
    return this.#withIndex(op.localGet, local);
  }

  set(local: number): this {
    return this.#withIndex(op.localSet, local);
  }

  tee(local: number): this {
    return this.#withIndex(op.localTee, local);
  }

  /** An i32 local, as an i64. */
  getWide(local: number): this {
    return this.get(local).emit(op.extendU);
  }

  /** The low half of an i64 local, as an i32. */
  getLow(local: number): this {
    return this.get(local).emit(op.wrap);
  }

  i32(value: number): this {
    this.#code.push(op.const32);
    pushSigned(this.#code, value | 0);
    return this;
  }

  i64(value: bigint | number): this {
    this.#code.push(op.const64);
    let rest = value;
    while (!Number.isSafeInteger(Number(rest))) {
      const bits = BigInt.asIntN(64, BigInt(rest));
      this.#code.push(Number(bits & 0x7fn) | 0x80);
      rest = bits >> 7n;
    }
    pushSigned(this.#code, Number(rest));
    return this;
  }

  /** A load or a store, at the address on the stack plus `offset`. */
  access(opcode: number, offset: number): this {
    this.#code.push(opcode);
    return this.#withIndex(0, offset);
  }

  /** Loads `size` bytes into an i64. */
  load(size: number, signed: boolean, offset = 0): this {
    const opcodes = signed
      ? [op.load8S, op.load16S, op.load32S]
      : [op.load8U, op.load16U, op.load32U];
    return this.access(opcodes[Math.log2(size)] ?? op.load64, offset);
  }

  /** Stores the low `size` bytes of an i64. */
  store(size: number, offset = 0): this {
    const opcodes = [op.store8, op.store16, op.store32];
    return this.access(opcodes[Math.log2(size)] ?? op.store64, offset);
  }

  /** A SIMD instruction. One that accesses memory takes an offset, as `access` does. */
  simd(opcode: number, offset?: number): this {
    this.#withIndex(0xfd, opcode);
    return offset === undefined ? this : this.#withIndex(0, offset);
  }

  /** `memory.copy`, of the destination, the source and the length on the stack. */
  copy(): this {
    return this.emit(0xfc, 0x0a, 0, 0);
  }

  /** `memory.fill`, of the address, the byte and the length on the stack. */
  fill(): this {
    return this.emit(0xfc, 0x0b, 0);
  }

  /** Functions 0 and 1 are the imports `compute` and `serve`. */
  callItself(): this {
    return this.emit(op.call, 2);
  }

  /** Calls the service whose number is on the stack. It leaves 1 if that has done its work. */
  callService(): this {
    return this.emit(op.call, 1);
  }

  loadSlot(slot: number): this {
    return this.i32(0).access(op.load64, 8 * slot);
  }

  storeSlot(slot: number, value: () => void): this {
    this.i32(0);
    value();
    return this.access(op.store64, 8 * slot);
  }

  /** A `block` or a `loop`. */
  within(
    opcode: number,
    label: Label,
    body: () => void,
    type: number = types.none,
  ): this {
    this.emit(opcode, type);
    this.#labels.push(label);
    body();
    this.#labels.pop();
    return this.emit(op.end);
  }

  /** Writes `for (; counter + step <= end; counter += step) body`, where `counter` and `end` are i32 locals. */
  count(counter: number, step: number, end: number, body: () => void): this {
    const again: Label = {};
    const hasRoom = (): this =>
      this.get(counter).get(end).i32(step).emit(op.sub32, op.leS32);
    const pass = (): void => {
      body();
      this.get(counter).i32(step).emit(op.add32).set(counter);
      hasRoom().branch(again, op.brIf);
    };
    return hasRoom().when(() => this.within(op.loop, again, pass));
  }

  when(body: () => void): this {
    return this.within(op.if, undefined, body);
  }

  /** An `if` that gives a value. */
  either(type: number, ifTrue: () => void, ifFalse: () => void): this {
    const arms = (): void => {
      ifTrue();
      this.emit(op.else);
      ifFalse();
    };
    return this.within(op.if, undefined, arms, type);
  }

  branch(label: Label, opcode: number = op.br): this {
    return this.#withIndex(opcode, this.#depthOf(label));
  }

  #depthOf(label: Label): number {
    return this.#labels.length - 1 - this.#labels.lastIndexOf(label);
  }

  #withIndex(byte: number, index: number): this {
    this.#code.push(byte);
    pushUnsigned(this.#code, index);
    return this;
  }

  /** The last section of a module, after its `preamble`. */
  codeSection(): Uint8Array<ArrayBuffer> {
    const locals = vector(this.#locals.map((type) => [1, type]));
    const size = locals.length + this.#code.length + 1;
    const entry = [1, ...unsignedLeb(size)];
    const head = [10, ...unsignedLeb(entry.length + size)].concat(
      entry,
      locals,
    );

    // The code may be long, so it is copied only once.
    const bytes = new Uint8Array(head.length + this.#code.length + 1);
    bytes.set(head);
    bytes.set(this.#code, head.length);
    return bytes.fill(op.end, -1);
  }
}

/** `concat` copies a long array many times faster than `flat` or a spread. */
function vector(items: number[][]): number[] {
  return unsignedLeb(items.length).concat(...items);
}

function sized(bytes: number[]): number[] {
  return unsignedLeb(bytes.length).concat(bytes);
}

function section(id: number, items: number[][]): number[] {
  return [id].concat(sized(vector(items)));
}

function name(text: string): number[] {
  return sized([...text].map((ascii) => ascii.charCodeAt(0)));
}

function fromHost(field: string, ...what: number[]): number[] {
  return [...name("host"), ...name(field), ...what];
}

const { i32, i64 } = types;

/**
 * All of a module but its code. The module exports its function as `run`. It imports from `host` a
 * memory, a table of functions like its own, `compute`, which takes an i32 and three i64 and
 * gives an i64, and `serve`, which takes an i32 and gives one.
 */
// biome-ignore format: a line per section
export function preamble(isMemoryShared: boolean): number[] {
  // The import must agree with the memory, and a shared one must state a maximum.
  const limits = isMemoryShared ? [3, 1, ...unsignedLeb(2 ** 16)] : [0, 1];
  return [
    [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    section(1, [[0x60, 1, i32, 0], [0x60, 4, i32, i64, i64, i64, 1, i64], [0x60, 1, i32, 1, i32]]),
    section(2, [fromHost("compute", 0, 1), fromHost("serve", 0, 2), fromHost("table", 1, 0x70, 0, 1), fromHost("memory", 2, ...limits)]),
    section(3, [[0]]),
    section(7, [[...name("run"), 0, 2]]),
  ].flat();
}

/**
 * Bit layouts, written as the manual draws them: most significant bit first.
 *
 *     simm[6:0] SrcR:5 SrcL:5 funct:3 simm[11:7] 1011001
 *
 * `SrcR:5` is a field of five bits, `simm[11:7]` a slice of a split field, and
 * digits are fixed bits. In a 48- or 64-bit layout `|` sets the main word apart
 * from the prefix, which comes first in memory and so stands last here.
 *
 * Bits travel as two signed 32-bit numbers, which V8 does not allocate in the
 * assembler's and the decoder's inner loops. The widest field has 42 bits, and
 * fits a number.
 */

export interface Bits {
  low: number;
  high: number;
}

/** `width` bits at position `at`, which hold the field's bits from `from` up. */
export interface Slice {
  readonly at: number;
  readonly width: number;
  readonly from: number;
}

export interface Field {
  readonly name: string;
  readonly width: number;
  readonly slices: readonly Slice[];
}

export interface Layout {
  /** In bytes. */
  readonly size: number;
  readonly mask: Readonly<Bits>;
  readonly match: Readonly<Bits>;
  readonly fields: ReadonlyMap<string, Field>;
}

/** The unsigned values of an instruction's fields, by name. Absent means zero. */
export type FieldValues = Readonly<Record<string, number>>;

const piecePattern = /^(?:([01]+)|(\w+):(\d+)|(\w+)\[(\d+):(\d+)\])$/;

/**
 * A figure in which some fields are fixed, whatever their values. `add` and `sub` have
 * one shape and differ only in `match`, so a thousand forms share a few masks and field maps.
 */
interface Shape extends Layout {
  /** A cache of the shapes that fix one more field, by the name of that field. */
  readonly narrower: Map<string, Shape>;
}

const parsed = new Map<string, Shape>();

/** Reads a layout, and turns the fields that are given values into fixed bits. A later value wins. */
export function layout(
  figure: string,
  ...fixed: (FieldValues | undefined)[]
): Layout {
  const open = parsed.get(figure) ?? parse(figure);
  const match = { low: open.match.low, high: open.match.high };

  let shape = open;
  for (const values of fixed) {
    for (const name in values) {
      const field = open.fields.get(name);
      if (!field) throw new Error(`no field ${name} in ${figure}`);
      shape = shape.narrower.get(name) ?? narrow(shape, field);
      deposit(match, field, values[name] as number);
    }
  }
  return { size: shape.size, mask: shape.mask, match, fields: shape.fields };
}

function narrow(shape: Shape, field: Field): Shape {
  const mask = { low: shape.mask.low, high: shape.mask.high };
  deposit(mask, field, -1);
  const fields = new Map(shape.fields);
  fields.delete(field.name);

  const { size, match } = shape;
  const narrowed = { size, mask, match, fields, narrower: new Map() };
  shape.narrower.set(field.name, narrowed);
  return narrowed;
}

function parse(figure: string): Shape {
  const mask = { low: 0, high: 0 };
  const match = { low: 0, high: 0 };
  const fields = new Map<string, Field>();

  let at = 0;
  for (const piece of figure.split(/[\s|]+/).reverse()) {
    const found = piecePattern.exec(piece);
    if (!found) throw new Error(`cannot read ${piece} in ${figure}`);

    const digits = found[1];
    if (digits) {
      depositSlice(mask, at, digits.length, -1);
      depositSlice(match, at, digits.length, Number.parseInt(digits, 2));
      at += digits.length;
      continue;
    }

    const name = found[2] ?? found[4] ?? "";
    const from = Number(found[6] ?? 0);
    const width = found[2] ? Number(found[3]) : Number(found[5]) - from + 1;
    const slice = { at, width, from };
    const earlier = fields.get(name);
    fields.set(name, {
      name,
      width: width + (earlier?.width ?? 0),
      slices: earlier ? [...earlier.slices, slice] : [slice],
    });
    at += width;
  }

  const shape = { size: at / 8, mask, match, fields, narrower: new Map() };
  parsed.set(figure, shape);
  return shape;
}

/** Overwrites a field with the low bits of `value`, which may be negative. */
export function deposit(bits: Bits, field: Field, value: number): void {
  for (const { at, width, from } of field.slices) {
    const scale = from < 31 ? 1 << from : 2 ** from;
    depositSlice(bits, at, width, Math.floor(value / scale));
  }
}

function depositSlice(
  bits: Bits,
  at: number,
  width: number,
  value: number,
): void {
  const ones = -1 >>> (32 - width);
  const slice = value & ones;
  if (at < 32) bits.low = (bits.low & ~(ones << at)) | (slice << at);
  if (at + width > 32) {
    const down = Math.max(32 - at, 0);
    const up = Math.max(at - 32, 0);
    bits.high =
      (bits.high & ~((ones >>> down) << up)) | ((slice >>> down) << up);
  }
}

export function extract({ low, high }: Bits, { slices }: Field): number {
  let value = 0;
  for (let index = 0; index < slices.length; index++) {
    const { at, width, from } = slices[index] as Slice;
    const window =
      at >= 32
        ? high >>> (at - 32)
        : (low >>> at) | (at === 0 ? 0 : high << (32 - at));
    const slice = (window & (-1 >>> (32 - width))) >>> 0;
    // `**` is much slower than a shift.
    value += slice * (from < 31 ? 1 << from : 2 ** from);
  }
  return value;
}

/** Reads `size` little-endian bytes. */
export function loadBits(
  bytes: Uint8Array,
  offset: number,
  size: number,
): Bits {
  let low = 0;
  let high = 0;
  for (let index = 0; index < size; index++) {
    const byte = (bytes[offset + index] ?? 0) << (8 * (index & 3));
    if (index < 4) low |= byte;
    else high |= byte;
  }
  return { low, high };
}

/** Writes `size` little-endian bytes. */
export function storeBits(
  bytes: Uint8Array,
  offset: number,
  size: number,
  { low, high }: Bits,
): void {
  for (let index = 0; index < size; index++) {
    bytes[offset + index] = (index < 4 ? low : high) >>> (8 * (index & 3));
  }
}

/** An instruction's length in bytes, from its first byte. */
export function instructionSize(firstByte: number): 2 | 4 | 6 | 8 {
  const hasPrefix = (firstByte & 0b1110) === 0b1110;
  if (firstByte & 1) return hasPrefix ? 8 : 4;
  return hasPrefix ? 6 : 2;
}

/** The low half of the main word, which follows any prefix. */
function mainBitsOf(size: number, { low, high }: Bits): number {
  if (size === 8) return high;
  return size === 6 ? low >>> 16 : low;
}

/** Bits 6:0 of the main word. With `funct`, they tell most forms apart. */
export function opcodeOf(size: number, bits: Bits): number {
  return mainBitsOf(size, bits) & 0x7f;
}

/** Bits 14:12 of the main word. */
export function functOf(size: number, bits: Bits): number {
  return (mainBitsOf(size, bits) >>> 12) & 0b111;
}

/** The static relocations of the ELF ABI. Their names begin `R_LINX_`. */
import { type Field, layout } from "./layout.ts";

/**
 * What is computed, from the target T and the place P. For a GOT relocation the
 * target is the symbol's slot. Pages work as on AArch64: `addi` is unsigned, so
 * the low part carries nothing into the high part.
 */
type Formula =
  | "absolute" // T
  | "relative" // T - P
  | "page" // (T >> 12) - (P >> 12)
  | "inPage"; // T & 0xfff

type Range = "signed" | "unsigned" | "either" | "wraps";

export interface RelocationType {
  readonly number: number;
  readonly name: RelocationName;
  readonly formula: Formula;
  readonly throughGot: boolean;
  /** The value is stored divided by this, and must be a multiple of it. */
  readonly unit: number;
  readonly range: Range;
  /** Of the instruction or datum, in bytes. */
  readonly size: number;
  readonly field: Field;
  /** The values that fit. */
  readonly min: number;
  readonly max: number;
  readonly shares: readonly Share[];
}

/**
 * What one byte holds of a field: the value is divided by `scale`, shifted left and
 * masked. To divide is exact for 53 bits, where to shift a number is only for 32.
 */
interface Share {
  readonly byte: number;
  readonly scale: number;
  readonly shift: number;
  readonly mask: number;
}

// biome-ignore format: a table
const table = {
  //                  no.  formula    unit range       where the value V goes
  B12_PCREL:         [1,   "relative", 2, "signed",   "V[6:0] _:13 V[11:7] _:7"],
  J22_PCREL:         [2,   "relative", 2, "signed",   "V[16:0] _:3 V[21:17] _:7"],
  CBSTART12_PCREL:   [3,   "relative", 2, "signed",   "V:12 _:4"],
  B17_PCREL:         [4,   "relative", 2, "signed",   "V:17 _:15"],
  HL_BSTART30_PCREL: [5,   "relative", 2, "signed",   "V[16:0] _:15 | V[28:17] _:4"],
  CSETRET5_PCREL:    [6,   "relative", 2, "unsigned", "_:5 V:5 _:6"],
  SETRET20_PCREL:    [7,   "relative", 2, "unsigned", "V:20 _:12"],
  HL_SETRET32_PCREL: [8,   "relative", 2, "signed",   "V[19:0] _:12 | V[31:20] _:4"],
  "64":              [10,  "absolute", 1, "wraps",    "V[63:32] V[31:0]"],
  "32":              [11,  "absolute", 1, "either",   "V:32"],
  PCREL_HI20:        [15,  "page",     1, "signed",   "V:20 _:12"],
  B17_PLT:           [16,  "relative", 2, "signed",   "V:17 _:15"],
  LO12:              [17,  "inPage",   1, "unsigned", "V:12 _:20"],
  PCR17_LOAD:        [18,  "relative", 1, "signed",   "V:17 _:15"],
  PCR17_STORE:       [19,  "relative", 1, "signed",   "V[11:0] _:8 V[16:12] _:7"],
  HL_PCR29_LOAD:     [20,  "relative", 1, "signed",   "V[16:0] _:15 | V[28:17] _:4"],
  HL_PCR29_STORE:    [21,  "relative", 1, "signed",   "V[11:0] _:8 V[16:12] _:7 | V[28:17] _:4"],
  B25_PCREL:         [22,  "relative", 2, "signed",   "V:25 _:7"],
  GOT_HI20:          [23,  "page",     1, "signed",   "V:20 _:12"],
  GOT_LO12:          [24,  "inPage",   1, "unsigned", "V:12 _:20"],
  "32_PCREL":        [25,  "relative", 1, "signed",   "V:32"],
  L_BSTART42_PCREL:  [26,  "relative", 2, "signed",   "V[16:0] _:15 | V[41:17] _:7"],
  // The ABI has none for l.*.pcr. These two numbers are ours.
  L_PCR42_LOAD:      [192, "relative", 1, "signed",   "V[16:0] _:15 | V[41:17] _:7"],
  L_PCR42_STORE:     [193, "relative", 1, "signed",   "V[11:0] _:8 V[16:12] _:7 | V[41:17] _:7"],
} as const satisfies Record<string, [number, Formula, number, Range, string]>;

export type RelocationName = keyof typeof table;

/** `R_LINX_NONE`, which asks for nothing. */
export const noRelocation = 0;

/** Dynamic and thread-local relocations, which we name and do not apply. */
const otherNames = new Map([
  [noRelocation, "NONE"],
  [9, "RELATIVE"],
  [12, "JUMP_SLOT"],
  [13, "GLOB_DAT"],
  [14, "COPY"],
  [28, "TLS_DTPMOD64"],
  [29, "TLS_DTPREL64"],
  [30, "TLS_TPREL64"],
  [31, "TLSDESC"],
  [32, "IRELATIVE"],
]);

function define(name: RelocationName): RelocationType {
  const [number, formula, unit, range, figure] = table[name];
  const { size, fields } = layout(figure);
  const field = fields.get("V") as Field;
  const throughGot = name.startsWith("GOT_");
  const half = unit * 2 ** (field.width - 1);
  return {
    number,
    name,
    formula,
    throughGot,
    unit,
    range,
    size,
    field,
    min: range === "unsigned" ? 0 : -half,
    max: (range === "signed" ? half : 2 * half) - unit,
    shares: sharesOf(field, unit),
  };
}

function sharesOf({ slices }: Field, unit: number): Share[] {
  const shares: Share[] = [];
  for (const { at, width, from } of slices) {
    for (let done = 0; done < width; ) {
      const shift = (at + done) % 8;
      const count = Math.min(8 - shift, width - done);
      shares.push({
        byte: (at + done) >> 3,
        scale: unit * 2 ** (from + done),
        shift,
        mask: ((1 << count) - 1) << shift,
      });
      done += count;
    }
  }
  return shares;
}

const types = (Object.keys(table) as RelocationName[]).map(define);
const byNumber = Array.from({ length: 256 }, (_, number) =>
  types.find((type) => type.number === number),
);

export const relocations = Object.fromEntries(
  types.map((type) => [type.name, type]),
) as Readonly<Record<RelocationName, RelocationType>>;

/** The static relocation with this number, if there is one. */
export function relocationType(number: number): RelocationType | undefined {
  return byNumber[number];
}

export function relocationName(number: number): string {
  return `R_LINX_${byNumber[number]?.name ?? otherNames.get(number) ?? number}`;
}

/** A value that a field cannot hold, with the values that it can. */
export interface Misfit {
  readonly value: bigint;
  readonly min: bigint;
  readonly max: bigint;
  readonly unit: number;
}

/** Patches the instruction or datum at `offset`, unless the value does not fit. */
export function applyRelocation(
  type: RelocationType,
  bytes: Uint8Array,
  offset: number,
  target: bigint,
  place: bigint,
): Misfit | undefined {
  const value = compute(type.formula, BigInt.asIntN(64, target), place);
  if (type.range === "wraps") {
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    view.setBigInt64(offset, value, true);
    return undefined;
  }

  const { min, max, unit } = type;
  return store(type, bytes, offset, Number(value))
    ? undefined
    : { value, min: BigInt(min), max: BigInt(max), unit };
}

/**
 * The same without BigInt, which is many times faster. It says whether it has
 * patched: what it leaves, `applyRelocation` either patches or explains.
 */
export function tryRelocation(
  type: RelocationType,
  bytes: Uint8Array,
  offset: number,
  target: number,
  place: number,
): boolean {
  return (
    Number.isSafeInteger(target) &&
    store(type, bytes, offset, computeSmall(type.formula, target, place))
  );
}

function store(
  { min, max, unit, shares }: RelocationType,
  bytes: Uint8Array,
  offset: number,
  value: number,
): boolean {
  if (value < min || value > max || !Number.isInteger(value / unit))
    return false;

  for (let index = 0; index < shares.length; index++) {
    const { byte, scale, shift, mask } = shares[index] as Share;
    const others = (bytes[offset + byte] ?? 0) & ~mask;
    bytes[offset + byte] =
      others | ((Math.floor(value / scale) << shift) & mask);
  }
  return true;
}

function compute(formula: Formula, target: bigint, place: bigint): bigint {
  switch (formula) {
    case "absolute":
      return target;
    case "relative":
      return target - place;
    case "page":
      return (target >> 12n) - (place >> 12n);
    case "inPage":
      return target & 0xfffn;
  }
}

function computeSmall(formula: Formula, target: number, place: number): number {
  switch (formula) {
    case "absolute":
      return target;
    case "relative":
      return target - place;
    case "page":
      return Math.floor(target / 0x1000) - Math.floor(place / 0x1000);
    case "inPage":
      return target & 0xfff;
  }
}

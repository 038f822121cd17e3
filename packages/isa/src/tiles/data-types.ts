/** The types of a tile's elements, as BSTART and B.DATR name them. */
import type { NumberType } from "../meaning/meaning.ts";

export interface DataType {
  readonly name: string;
  /** The room that an element takes. Narrow ones fill a byte from its low end. */
  readonly bits: number;
  readonly number: NumberType;
  /** Set in a byte that stands for two elements of this type. */
  readonly pairOf?: DataType;
}

export interface CodedType extends DataType {
  readonly code: number;
  readonly alias?: string;
}

function float(
  name: string,
  code: number,
  bits: number,
  number: NumberType,
): CodedType {
  return { name, code, bits, number };
}

function integer(name: string, code: number, bits: number): CodedType {
  const signed = name.startsWith("S");
  const alias = `${signed ? "INT" : "UINT"}${name.slice(1)}`;
  return { name, alias, code, bits, number: { bits, signed } };
}

// biome-ignore format: a table
export const dataTypes = {
  FP64:   float("FP64",    0, 64, "fp64"),
  FP32:   float("FP32",    1, 32, "fp32"),
  TF32:   float("TF32",    2, 32, "tf32"),
  HF32:   float("HF32",    3, 32, "hf32"),
  FP16:   float("FP16",    4, 16, "fp16"),
  BF16:   float("BF16",    5, 16, "bf16"),
  HiF8:   float("HiF8",    6,  8, "hif8"),
  E4M3:   float("E4M3",    7,  8, "e4m3"),
  E5M2:   float("E5M2",    8,  8, "e5m2"),
  E3M2:   float("E3M2",    9,  8, "e3m2"),
  E2M3:   float("E2M3",   10,  8, "e2m3"),
  E2M1x2: float("E2M1x2", 11,  4, "e2m1"),
  E1M2x2: float("E1M2x2", 12,  4, "e1m2"),
  E8M0:   float("E8M0",   13,  8, "e8m0"),
  HiF4x2: float("HiF4x2", 14,  4, "e1m2"),
  S64:    integer("S64",  16, 64),
  S32:    integer("S32",  17, 32),
  S16:    integer("S16",  18, 16),
  S8:     integer("S8",   19,  8),
  S4x2:   integer("S4x2", 20,  4),
  U64:    integer("U64",  24, 64),
  U32:    integer("U32",  25, 32),
  U16:    integer("U16",  26, 16),
  U8:     integer("U8",   27,  8),
  U4x2:   integer("U4x2", 28,  4),
} as const;

/** What a comparison gives. No header names it. */
export const maskType: DataType = {
  name: "mask",
  bits: 1,
  number: { bits: 1, signed: false },
};

export const allTypes: readonly CodedType[] = Object.values(dataTypes);

/** The code for no type, in B.DATR and in the TMOV that copies a whole tile. */
export const noType = 31;

/** What that TMOV moves. */
export const rawBytes: DataType = { ...dataTypes.U8, name: "bytes" };

/** The unit of an operation that counts bytes: one element, or a pair of 4-bit ones. */
export function inWholeBytes(type: DataType): DataType {
  return type.bits < 8 ? { ...type, bits: 8, pairOf: type } : type;
}

export function typeOfCode(code: number): DataType | undefined {
  return allTypes.find((type) => type.code === code);
}

/** The types with these names, which spaces separate. */
export function typesNamed(names: string): DataType[] {
  return allTypes.filter(({ name }) => names.split(" ").includes(name));
}

export function isInteger({ number }: DataType): boolean {
  return typeof number === "object";
}

export function isUnsigned({ number }: DataType): boolean {
  return typeof number === "object" && !number.signed;
}

/** A9.7. */
export const accumulatorTypes = typesNamed("FP32 S32 U32");

/** A compiler spills and reloads a tile of any type as one row of these. */
export const spillType: DataType = dataTypes.S64;

/** The types of tile elements, and values to try them with. An element is its bit pattern, a BigInt. */
import { typeNamed } from "../../lanes/models/conversions.ts";
import { sampleOf, specialsOf } from "../../lanes/models/float-cases.ts";
import { extend } from "../../lanes/models/operands.ts";

export const typesNamed = (names) => names.split(" ").map(typeNamed);

export const integerTypes = typesNamed("s64 u64 s32 u32 s16 u16 s8 u8");
export const arithmeticTypes = [
  ...typesNamed("fp32 fp16 fp64 tf32 hf32 bf16 e4m3 e5m2"),
  ...integerTypes,
];
export const byteTypes = [
  ...arithmeticTypes,
  ...typesNamed("hif8 e8m0 e3m2 e2m3"),
];
export const everyType = [
  ...byteTypes,
  ...typesNamed("s4x2 u4x2 e2m1x2 e1m2x2 hif4x2"),
];
export const types = Object.fromEntries(
  everyType.map((type) => [type.name, type]),
);

/** A float's value is a double, and an integer's a BigInt. */
export function decode({ name, format, step }, pattern) {
  return format ? format.decode(pattern) : extend(name, pattern, step);
}

/** Floats round to nearest even, and integers wrap. */
export function encode({ format, step }, exact) {
  return format ? format.encode(exact) : BigInt.asUintN(step, exact);
}

/** TLOAD, TSTORE and TMOV move a 4-bit type by bytes, each a pair of elements. */
export function movedAs(type) {
  return type.step === 4 ? { ...type, step: 8, pairOf: type } : type;
}

export const paddings = [undefined, "Null", "Zero", "Max", "Min"];

export function paddingOf(type, padding) {
  if (padding !== "Max" && padding !== "Min") return 0n;

  if (type.pairOf) return 0x11n * paddingOf(type.pairOf, padding);

  const isMax = padding === "Max";
  if (!type.format) return encode(type, type.range[isMax ? 1 : 0]);
  return type.format.encode(isMax ? Infinity : -Infinity, { sat: true });
}

export function edgesOf(type) {
  if (type.format) return specialsOf(type.format);

  const width = BigInt(type.step);
  const top = 1n << (width - 1n);
  const values = [0n, 1n, 2n, 7n, -1n, -3n, width - 1n, width, top - 1n, top];
  return values.map((value) => encode(type, value));
}

/** An edge, any pattern, or an ordinary number. */
export function anyElement(random, type) {
  if (type.format) return sampleOf(random, type.format);
  if (random.oneIn(4)) return random.pick(edgesOf(type));
  return encode(type, random.signed(1 + random.below(type.step)));
}

/** One NaN would hide all the other terms of a sum. */
export function ordinaryElement(random, type) {
  if (!type.format) return anyElement(random, type);

  const value = Number(random.signed(53)) / 2 ** (49 + random.below(5));
  return type.format.encode(value, { sat: true });
}

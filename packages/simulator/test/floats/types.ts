/** The types of scalar floating point, numbered as in native.c. */
import { sizes } from "../scalar/models/operands.ts";

function float(name, code, exponentBits, fractionBits) {
  const bits = 1 + exponentBits + fractionBits;
  const infinity = (2n ** BigInt(exponentBits) - 1n) << BigInt(fractionBits);
  return {
    name,
    code,
    bits,
    fractionBits,
    bias: 2 ** (exponentBits - 1) - 1,
    sign: 1n << BigInt(bits - 1),
    infinity,
    nan: infinity + (1n << BigInt(fractionBits - 1)),
  };
}

export const floats = [
  float("fd", 0, 11, 52),
  float("fs", 1, 8, 23),
  float("fh", 2, 5, 10),
];

/** Only its fields are right: it has no infinity. C does not have it. */
export const byteFloat = float("fb", 3, 4, 3);

export const allFloats = [...floats, byteFloat];

function integersOf(letter, firstCode) {
  return sizes.toReversed().map(([size, bytes], at) => {
    const count = 1n << BigInt(8 * bytes);
    const least = letter === "s" ? -count / 2n : 0n;
    const greatest = least + count - 1n;
    const code = firstCode + at;
    return { name: letter + size, code, bits: 8 * bytes, least, greatest };
  });
}

export const unsigned = integersOf("u", 4);
export const signed = integersOf("s", 8);

export const isFloat = (type) => "bias" in type;

// biome-ignore format: a table
const arities = {
  fsqrt: 1, frecip: 1, fexp: 1,
  fadd: 2, fsub: 2, fmul: 2, fdiv: 2, fmax: 2, fmin: 2,
  feq: 2, fne: 2, flt: 2, fge: 2, feqs: 2, fnes: 2, flts: 2, fges: 2,
  fmadd: 3, fmsub: 3, fnmadd: 3, fnmsub: 3,
};

const toIntegers = ["fcvta", "fcvtm", "fcvtn", "fcvtp", "fcvtz"];

/** All that can raise a flag. */
export const mnemonics = [
  ...Object.keys(arities),
  ...["fcvt", ...toIntegers, "scvtf", "ucvtf"],
];

/** The instructions of a mnemonic for one float type. `others` are the floats that `fcvt` goes to. */
export function variantsOf(mnemonic, type, others) {
  const arity = arities[mnemonic] ?? 1;
  const sources = ["a0", "a1", "a2"].slice(0, arity).join(", ");
  const variant = (suffix, from, to) => {
    const text = `${mnemonic}.${suffix} ${sources}, ->x0`;
    return { mnemonic, arity, from, to, text };
  };
  const conversion = (from, to) => variant(`${from.name}2${to.name}`, from, to);

  if (mnemonic === "fcvt") return others.map((to) => conversion(type, to));
  if (toIntegers.includes(mnemonic))
    return [...unsigned, ...signed].map((to) => conversion(type, to));
  if (mnemonic === "scvtf") return signed.map((from) => conversion(from, type));
  if (mnemonic === "ucvtf")
    return unsigned.map((from) => conversion(from, type));
  return [variant(type.name, type, type)];
}

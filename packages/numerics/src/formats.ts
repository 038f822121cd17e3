/** A binary floating-point format: a sign, a biased exponent and a fraction. */
export interface FloatFormat {
  readonly bits: number;
  readonly fractionBits: number;
  /** The power of two that the smallest subnormal number stands for. */
  readonly leastExponent: number;
  /** The pattern of the largest finite number. Only infinity and NaNs lie above it. */
  readonly largest: bigint;
  readonly infinity: bigint | undefined;
  readonly quietNaN: bigint;
}

function ieee(exponentBits: number, fractionBits: number): FloatFormat {
  const bias = 2 ** (exponentBits - 1) - 1;
  const infinity = BigInt(2 ** exponentBits - 1) << BigInt(fractionBits);

  return {
    bits: 1 + exponentBits + fractionBits,
    fractionBits,
    leastExponent: 1 - bias - fractionBits,
    largest: infinity - 1n,
    infinity,
    quietNaN: infinity | (1n << BigInt(fractionBits - 1)),
  };
}

export const formats: Record<
  "fp64" | "fp32" | "fp16" | "bf16" | "e4m3",
  FloatFormat
> = {
  fp64: ieee(11, 52),
  fp32: ieee(8, 23),
  fp16: ieee(5, 10),
  bf16: ieee(8, 7),
  // E4M3 gives up infinity and all but one NaN of each sign to reach 448.
  e4m3: { ...ieee(4, 3), largest: 0x7en, infinity: undefined, quietNaN: 0x7fn },
};

export function signBit(format: FloatFormat): bigint {
  return 1n << BigInt(format.bits - 1);
}

/** The positive quiet NaN, which every NaN that arithmetic produces is. */
export function canonicalNaN(format: FloatFormat): bigint {
  return format.quietNaN;
}

export function isNegative(format: FloatFormat, a: bigint): boolean {
  return (a & signBit(format)) !== 0n;
}

export function isNotANumber(format: FloatFormat, a: bigint): boolean {
  return absolute(format, a) > (format.infinity ?? format.largest);
}

/** Clears the sign bit and nothing else, even of a NaN. */
export function absolute(format: FloatFormat, a: bigint): bigint {
  return BigInt.asUintN(format.bits - 1, a);
}

/** Flips the sign bit and nothing else, even of a NaN. */
export function negate(format: FloatFormat, a: bigint): bigint {
  return BigInt.asUintN(format.bits, a) ^ signBit(format);
}

/** The types that scalar and lane instructions name by a suffix, such as `.fs` or `.uw`. */
import type { FloatType, IntegerType } from "../meaning/meaning.ts";

export type Named<Type> = readonly [name: string, type: Type];

/** By type code. */
export const floatTypes: readonly Named<FloatType>[] = [
  ["fd", "fp64"],
  ["fs", "fp32"],
  ["fh", "fp16"],
  ["fb", "e4m3"],
];

/** By type code, from the first unsigned or the first signed one. */
export function integerTypes(signed: boolean): Named<IntegerType>[] {
  return [..."dwhb"].map((letter, code) => [
    (signed ? "s" : "u") + letter,
    { bits: 64 >> code, signed },
  ]);
}

/**
 * Exactly rounded floating point on bit patterns. Operands may carry any bits above
 * their format's width, which are ignored; results are zero-extended.
 */

export {
  add,
  divide,
  fusedMultiplyAdd,
  multiply,
  squareRoot,
  subtract,
} from "./arithmetic.ts";
export { compare, maximum, minimum, type Ordering } from "./comparison.ts";
export {
  convert,
  fromInteger,
  fromNumber,
  type IntegerFormat,
  toInteger,
  toNumber,
} from "./conversion.ts";
export {
  absolute,
  canonicalNaN,
  type FloatFormat,
  formats,
  isNotANumber,
  negate,
} from "./formats.ts";
export type { Rounding } from "./rounding.ts";

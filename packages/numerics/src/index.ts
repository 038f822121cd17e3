/**
 * Exactly rounded floating point on bit patterns. Operands may carry any bits above
 * their format's width, which are ignored; results are zero-extended.
 */

export * from "./arithmetic.ts";
export * from "./conversion.ts";
export { exponential } from "./exponential.ts";
export { flag, flagsOfNaNs, raise, type Status } from "./flags.ts";
export * from "./formats.ts";
export { logarithm } from "./logarithm.ts";
export { type Rounding, staysFinite } from "./rounding.ts";
export { storageFormats } from "./storage-formats.ts";

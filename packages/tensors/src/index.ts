/** Arrays of numbers on their way into and out of a program, and NumPy's files of them. */
export { compare, type Mismatches, type Tolerance } from "./compare.ts";
export { DataError } from "./data-error.ts";
export { readDataFile } from "./data-file.ts";
export * from "./element-types.ts";
export { decode, isEncodingOf } from "./encoding.ts";
export { writeNpy } from "./npy.ts";
export { countOf, indexText, shapeText } from "./shape.ts";
export * from "./tensor.ts";

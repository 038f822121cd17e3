export { decode } from "./decode.ts";
export { encode } from "./encode.ts";
export { expand } from "./expand.ts";
export { resolve } from "./immediates.ts";
export { type Match, match } from "./match.ts";
export type { Mismatch } from "./mismatch.ts";
export type { Constant, Pending } from "./operand-reader.ts";
export type { Piece } from "./piece.ts";
export { type Labeller, print } from "./print.ts";

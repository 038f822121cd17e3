export { Decoder, decode } from "./decoding/decode.ts";
export type { Pattern } from "./decoding/pattern.ts";
export { type Labeller, print } from "./decoding/print.ts";
export {
  type EncodingTemplate,
  EncodingTemplates,
} from "./encoding-templates.ts";
export { expand } from "./expansion/expand.ts";
export type { ExpandedInstruction } from "./expansion/expanded.ts";
export { shorten } from "./expansion/shorten.ts";
export { encode } from "./matching/encode.ts";
export { instructionOf, type Match, match } from "./matching/match.ts";
export type { Mismatch, Misspelling } from "./matching/mismatch.ts";
export { candidatesFor } from "./matching/mnemonics.ts";
export type { Constant } from "./matching/reading.ts";
export type { Slot } from "./matching/slot.ts";
export { assemblesBack, printRelocated } from "./reprint.ts";

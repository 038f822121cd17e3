export * from "./block-kinds.ts";
export * from "./dialects.ts";
export { expression } from "./expressions.ts";
export { fusedCalls } from "./families/headers.ts";
export { systemCallRequest } from "./families/system.ts";
export {
  classOf,
  type Descriptor,
  effectsOf,
  type Form,
  type Header,
  type Instruction,
  type Role,
  type TileInput,
  type TileOutput,
} from "./form.ts";
export * from "./instruction-set.ts";
export * from "./layout.ts";
export type * from "./meaning.ts";
export * from "./meaning-search.ts";
export { immediateValue } from "./operands/numbers.ts";
export { isRegisterName } from "./operands/scalar.ts";
export * from "./registers.ts";
export * from "./relocations.ts";
export * from "./rules.ts";
export type { Spelling } from "./spelling.ts";
export type {
  Arrow,
  Group,
  Immediate,
  Refusal,
  Syntax,
  Word,
} from "./syntax.ts";

export * from "./barg.ts";
export * from "./block-kinds.ts";
export * from "./descriptions.ts";
export * from "./dialects.ts";
export * from "./evaluator.ts";
export * from "./exceptions.ts";
export * as builders from "./expressions.ts";
export { expression, rangeOf } from "./expressions.ts";
export {
  dependencyCount,
  mayNameBody,
  tooManyDependencies,
} from "./families/descriptors/bindings.ts";
export { fusedCalls, vectorQueuesOf } from "./families/headers.ts";
export {
  changesTranslations,
  crossCallOf,
  exitCalls,
  serviceRequests,
} from "./families/system.ts";
export { contextKinds, frameOf, opensFrame } from "./families/templates.ts";
export * from "./float-state.ts";
export {
  classOf,
  DecodedInstruction,
  type Descriptor,
  effectsOf,
  type Form,
  type Header,
  type Instruction,
  type Role,
  type TileFunction,
  type TileInput,
  type TileOutput,
} from "./form.ts";
export * from "./instruction-rules.ts";
export * from "./instruction-set.ts";
export * from "./lane-accesses.ts";
export * from "./layout.ts";
export * from "./loop-registers.ts";
export type * from "./meaning.ts";
export * from "./meaning-search.ts";
export * from "./one-line-headers.ts";
export { type TileHeader, tileHeaderOf } from "./one-line-tiles.ts";
export { isLaneRegisterName } from "./operands/lanes.ts";
export { immediateValue } from "./operands/numbers.ts";
export { isRegisterName } from "./operands/scalar.ts";
export * from "./operators.ts";
export { allOf, withArticle } from "./phrases.ts";
export * from "./pseudo-instructions.ts";
export * from "./registers.ts";
export * from "./relocation-roles.ts";
export type { RelocationType, RelocationTypes } from "./relocation-types.ts";
export * from "./relocations.ts";
export * from "./rules/violations.ts";
export * from "./rules.ts";
export * from "./saved-state.ts";
export * from "./shorter-forms.ts";
export { either, type Spelling } from "./spelling.ts";
export type {
  Arrow,
  Group,
  Immediate,
  Refusal,
  Syntax,
  Word,
} from "./syntax.ts";
export { immediatesOf } from "./syntax.ts";
export * from "./system-registers.ts";
export * from "./tiles/index.ts";

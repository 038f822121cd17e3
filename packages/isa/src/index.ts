export * from "./blocks/block-kinds.ts";
export * from "./blocks/exceptions.ts";
export * from "./blocks/saved-state.ts";
export * from "./descriptions.ts";
export * from "./dialects.ts";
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
} from "./encoding/form.ts";
export * from "./encoding/layout.ts";
export * from "./encoding/relocation-roles.ts";
export {
  either,
  type Spelling,
  type SpellingEntry,
} from "./encoding/spelling.ts";
export type {
  Arrow,
  Group,
  Immediate,
  Refusal,
  Syntax,
  WordSyntax,
} from "./encoding/syntax.ts";
export { immediatesOf, isRefused } from "./encoding/syntax.ts";
export { mayNameBody } from "./families/descriptors/bindings.ts";
export { vectorQueuesOf } from "./families/headers.ts";
export {
  changesTranslations,
  crossCallOf,
  exitCalls,
  serviceRequests,
} from "./families/system.ts";
export { contextKinds, frameOf, opensFrame } from "./families/templates.ts";
export * from "./instruction-set.ts";
export * from "./meaning/evaluator.ts";
export * as builders from "./meaning/expressions.ts";
export {
  type ExpressionLike,
  expression,
  rangeOf,
} from "./meaning/expressions.ts";
export type * from "./meaning/meaning.ts";
export * from "./meaning/operators.ts";
export * from "./meaning/search.ts";
export { memoize } from "./memoize.ts";
export * from "./operand-texts.ts";
export {
  bodyRegisterNamed,
  isLaneRegisterName,
  laneTypings,
} from "./operands/lanes.ts";
export { floatTypes } from "./operands/number-types.ts";
export { immediateName, immediateValue } from "./operands/numbers.ts";
export { isRegisterName, isZeroRegister } from "./operands/scalar.ts";
export { allOf, withArticle } from "./phrases.ts";
export * from "./queries/address-pairs.ts";
export * from "./queries/counterparts.ts";
export * from "./queries/float-state.ts";
export * from "./queries/formats.ts";
export * from "./queries/instruction-rules.ts";
export * from "./queries/lane-accesses.ts";
export * from "./queries/queue-words.ts";
export * from "./queries/runs-once.ts";
export * from "./registers/registers.ts";
export * from "./registers/system-registers.ts";
export * from "./relocations/apply.ts";
export type { RelocationType, RelocationTypes } from "./relocations/types.ts";
export * from "./rules/index.ts";
export * from "./rules/violations.ts";
export * from "./shorthands/fused-calls.ts";
export * from "./shorthands/one-line-headers.ts";
export { type TileHeader, tileHeaderOf } from "./shorthands/one-line-tiles.ts";
export * from "./shorthands/pseudo-instructions.ts";
export * from "./shorthands/shorter-forms.ts";
export * from "./tiles/index.ts";

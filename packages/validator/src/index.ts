export { isAllowedInPlace, misplacedAllowances } from "./allowances.ts";
export { validateBlock, validateBody } from "./block.ts";
export { fallingOff } from "./falling-off.ts";
export {
  type Finding,
  type Mark,
  type Party,
  type Policy,
  severityOf,
  toDiagnostic,
} from "./finding.ts";
export { checkCopy } from "./flow/copies.ts";
export { foldRepeats } from "./repeats.ts";
export { rolesOf, secondTypeOf } from "./tiles/call.ts";
export {
  type Holding,
  matrixText,
  type Surroundings,
  type TileFacts,
} from "./tiles/facts.ts";
export type { Planning, TilePlan } from "./tiles/plan.ts";
export { Plans } from "./tiles/plans.ts";
export { validate } from "./validate.ts";

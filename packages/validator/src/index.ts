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
export { validate } from "./validate.ts";

export { fallingOff } from "./blocks/fall-through.ts";
export { checkCopy } from "./dataflow/copies.ts";
export { isAllowedInPlace, misplacedAllowances } from "./report/allowances.ts";
export {
  type Finding,
  type Mark,
  type Party,
  type Policy,
  severityOf,
  toDiagnostic,
} from "./report/diagnostic.ts";
export { foldRepeats } from "./report/repeats.ts";
export { validate } from "./validate.ts";
export { validateBlock, validateBody } from "./validate-block.ts";

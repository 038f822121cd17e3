export { fallingOff } from "./blocks/fall-through.ts";
export { checkCopy } from "./dataflow/copies.ts";
export { misplacedAllowances } from "./report/allowances.ts";
export { toDiagnostic } from "./report/diagnostic.ts";
export { foldRepeats } from "./report/repeats.ts";
export {
  type Policy,
  type RatedFinding,
  severityOf,
} from "./report/severity.ts";
export { validate } from "./validate.ts";
export { validateBlock, validateBody } from "./validate-block.ts";

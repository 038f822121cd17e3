export { fallingOff } from "./blocks/fall-through.ts";
export { checkFloatInputs, floatReadsOf } from "./bodies/float-inputs.ts";
export { checkCopy } from "./dataflow/copies.ts";
export { misplacedAllowances } from "./report/allowances.ts";
export { foldRepeats, toDiagnostic } from "./report/diagnostic.ts";
export * from "./report/severity.ts";
export { validate, validateBlock, validateBody } from "./validate.ts";

export {
  type Finding,
  type Mark,
  type Policy,
  severityOf,
  toDiagnostic,
} from "./finding.ts";
export { validate, validateBlock, validateBody } from "./validate.ts";

export {
  type Finding,
  type Mark,
  type Policy,
  severityOf,
  toDiagnostic,
} from "./finding.ts";
export { validate, validateBlock } from "./validate.ts";

/** The public API. Whatever is exported here is kept working in every later release. */
export {
  type BinaryLocation,
  type Diagnostic,
  type Label,
  type MachineState,
  renderText as formatDiagnostic,
  type SourceLocation,
} from "@linx/diagnostics";
export type {
  Counts,
  Profile,
  Stats,
  TraceRecord,
  TraceWrite,
} from "@linx/simulator";
export type { Tensor } from "@linx/tensors";
export type {
  Advice,
  CodePlace,
  Cycles,
  LineCycles,
  Machine,
  TimelineBar,
  UnitCycles,
} from "@linx/timing";
export { type DisassembleResult, disassemble } from "./disassemble.ts";
export type {
  AssembleOptions,
  CheckOptions,
  DisassembleOptions,
  InputFile,
  LinkOptions,
  Progress,
  RunOptions,
} from "./options.ts";
export { type RunResult, run } from "./run.ts";
export {
  type AssembleResult,
  assemble,
  type CheckResult,
  check,
  type LinkResult,
  link,
} from "./tools.ts";

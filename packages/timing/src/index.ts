export { defaultMachine, type Machine, machineErrors } from "./machine.ts";
export type {
  Advice,
  CodePlace,
  Cycles,
  LineCycles,
  UnitCycles,
} from "./report.ts";
export type { TimelineBar } from "./timeline.ts";
export { Timing } from "./timing.ts";

export { Counter } from "./counts/counter.ts";
export type { Counts } from "./counts/counts.ts";
export {
  type Profile,
  profileOf,
  type Stats,
  statsOf,
} from "./counts/summaries.ts";
export type { FileSystem, HostFile } from "./environment/file-system.ts";
export { memorySizes } from "./environment/layout.ts";
export type { Call, Patch } from "./environment/loader.ts";
export type { Environment, Output } from "./environment/process.ts";
export type { Grid } from "./grid.ts";
export type { Launch } from "./launch.ts";
export { windowOf } from "./local-space.ts";
export type { Machine } from "./machine.ts";
export { type SourceOf, stateOf } from "./machine-state.ts";
export { type Memory, readBits } from "./memory.ts";
export type { Observer } from "./observer.ts";
export { type Focus, Pause } from "./pause.ts";
export type { LoadedBlock } from "./program.ts";
export { Pulse } from "./pulse.ts";
export type { GroupState } from "./reference/group-state.ts";
export { isSchedule, type Schedule } from "./schedule.ts";
export type { Ending, Engine, Place, Session } from "./session.ts";
export { type SimulateOptions, simulate, startSession } from "./simulate.ts";
export type { CallStack } from "./stack/unwind.ts";
export { systemRegisterValue } from "./system/registers.ts";
export type { Tile } from "./tiles/file.ts";
export type { TraceLevel, TraceRecord, TraceWrite } from "./trace/records.ts";
export { Tracer } from "./trace/tracer.ts";

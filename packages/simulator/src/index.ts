export type { Ending, ProgramPoint } from "./execute/ending.ts";
export type { Progress } from "./execute/launch-divider.ts";
export {
  type Focus,
  noBlocks,
  type Observer,
  Pause,
} from "./execute/observer.ts";
export type { MemoryRegion } from "./execute/tiles/regions.ts";
export type { Task } from "./execute/tiles/task.ts";
export { deviceRange } from "./linux/devices.ts";
export type { FileSystem, HostFile } from "./linux/file-system.ts";
export { memorySizes } from "./linux/layout.ts";
export { type Call, loadRefusal, type Patch } from "./linux/loader.ts";
export type { Process, ProcessHost } from "./linux/process.ts";
export { type CountedSite, Counter } from "./observe/counts/counter.ts";
export {
  type Profile,
  profileOf,
  type Stats,
  statsOf,
} from "./observe/counts/summaries.ts";
export type { Counts } from "./observe/counts/tally.ts";
export * from "./observe/counts/tile-work.ts";
export { Traffic } from "./observe/counts/traffic.ts";
export { type SourceOf, stateOf } from "./observe/machine-state.ts";
export type { HostArray } from "./observe/sanitizer/memory/memory-check.ts";
export type { CallStack } from "./observe/stack/unwind.ts";
export type {
  TraceLevel,
  TraceRecord,
  TraceWrite,
} from "./observe/trace/records.ts";
export { Tracer } from "./observe/trace/tracer.ts";
export {
  type Session,
  type SimulateOptions,
  simulate,
  startSession,
} from "./session.ts";
export { Snapshot } from "./snapshot/snapshot.ts";
export { type BodyCounts, defaultLineBytes } from "./state/body-counts.ts";
export { type Grid, isSchedule } from "./state/grid.ts";
export type { Group, Launch, VectorRegister } from "./state/launch.ts";
export { windowOf } from "./state/local-space.ts";
export type { Machine } from "./state/machine.ts";
export { type Memory, readBits } from "./state/memory.ts";
export { kindNameOf, type LoadedBlock } from "./state/program.ts";
export type { Tile } from "./state/tile-file.ts";
export { systemRegisterValue } from "./system/registers.ts";

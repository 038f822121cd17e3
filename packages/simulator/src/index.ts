export { Counter } from "./counts/counter.ts";
export type { Counts } from "./counts/counts.ts";
export {
  type Profile,
  profileOf,
  type Stats,
  statsOf,
} from "./counts/summaries.ts";
export type { FileSystem } from "./environment/file-system.ts";
export { memorySizes } from "./environment/layout.ts";
export type { Call, Patch } from "./environment/loader.ts";
export type { Environment } from "./environment/process.ts";
export { type SourceOf, stateOf } from "./machine-state.ts";
export type { Observer } from "./observer.ts";
export { Pulse } from "./pulse.ts";
export { isSchedule, type Schedule } from "./schedule.ts";
export type { Ending, Engine, Place, Session } from "./session.ts";
export { simulate, startSession } from "./simulate.ts";
export type { CallStack } from "./stack/unwind.ts";
export type { TraceLevel, TraceRecord, TraceWrite } from "./trace/records.ts";
export { Tracer } from "./trace/tracer.ts";

export type { Call, Patch } from "./environment/loader.ts";
export type { Observer } from "./observer.ts";
export { Pulse } from "./pulse.ts";
export { isSchedule, type Schedule } from "./schedule.ts";
export type { Ending, Engine, Place, Session } from "./session.ts";
export { simulate, startSession } from "./simulate.ts";
export type { CallStack } from "./stack/unwind.ts";

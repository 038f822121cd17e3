export type { Call, Patch } from "./environment/loader.ts";
export { isSchedule, type Schedule } from "./schedule.ts";
export { type Engine, type Simulation, simulate } from "./simulate.ts";

export type { Patch } from "./environment/loader.ts";
export { type Engine, type Simulation, simulate } from "./simulate.ts";

/** A debugger with no user interface: it moves a program forward and back, and gives its state as plain values. */
export type { Breakpoint, Point, Watchpoint } from "./breakpoints.ts";
export type { Code, Line, ListedInstruction } from "./code.ts";
export { Debugger, type Stop, type Unit } from "./debugger.ts";
export { elementsIn, numberOf } from "./elements.ts";
export type { GroupView, VectorView } from "./group-view.ts";
export type { Inspection } from "./inspection.ts";
export type { Hit, WatchHit } from "./matcher.ts";
export type { Poll } from "./playback.ts";
export type { TileView } from "./tile-view.ts";

/** A debugger with no user interface: it moves a program forward and back, and gives its state as plain values. */

export type { Code, Line, ListedInstruction } from "./code.ts";
export { Debugger, type Stop, type Unit } from "./debugger.ts";
export * from "./expressions/assignment.ts";
export * from "./expressions/expressions.ts";
export * from "./expressions/npy.ts";
export * from "./expressions/operators.ts";
export * from "./expressions/points.ts";
export * from "./expressions/registers.ts";
export * from "./expressions/scope.ts";
export * from "./expressions/value-text.ts";
export * from "./expressions/values.ts";
export { Refusal, refuse } from "./refusal.ts";
export type { Breakpoint, Point, Watchpoint } from "./travel/breakpoints.ts";
export type { Hit, WatchHit } from "./travel/matcher.ts";
export type { FoundSymbol, Poll } from "./travel/target.ts";
export { elementsIn, numberOf } from "./views/elements.ts";
export type { GroupView, VectorView } from "./views/group-view.ts";
export type { Inspection } from "./views/inspection.ts";
export type { TileView } from "./views/tile-view.ts";

/**
 * How an observer that looks only for mistakes lets translated code run.
 *
 * A launch first runs on trial: translated code tells a check of its accesses, in
 * spans. If the check doubts one, the launch is undone and interpreted, and the
 * observer hears all of it. So a check may doubt what is sound, but must never pass
 * what the observer would report.
 */
import type { Launch } from "../state/launch.ts";
import type { Focus } from "./pause.ts";

export interface Screen {
  /** It takes the place of the machine's own, and has every separated block in it. */
  readonly focus: Focus | undefined;
  /** Nothing for a launch that the observer must hear in any case. */
  checkOf(launch: Launch): LaunchCheck | undefined;
}

export interface LaunchCheck {
  /** Takes the spans in the order in which they were made. It must not keep one. */
  passes(span: Span): boolean;
  /** The launch has run to its end, and will not be interpreted. */
  accept(): void;
}

/** A load or a store of a body. An atomic has one of each. */
export interface Site {
  readonly op: "load" | "store";
  /** Of one element, in bytes. */
  readonly size: number;
  readonly isAtomic: boolean;
  readonly isPerLane: boolean;
}

/** Elements that lie side by side, and that consecutive iterations reach in turn. */
export interface Span {
  site: Site;
  /** Of the first iteration. The others may be of later groups, if none of them depends on another. */
  group: number;
  lane: number;
  count: number;
  /** Of the local space, or zero for memory. */
  window: number;
  /** Where the first element lies in the WebAssembly memory. */
  start: number;
}

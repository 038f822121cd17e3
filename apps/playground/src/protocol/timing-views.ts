/** What the timing model says of a whole run. */
import type { Cycles, TimelineBar } from "@linx/toolchain";

export interface Bar extends TimelineBar {
  /** Its line, and those of the macro calls and repetitions that led there. */
  readonly lines: readonly number[];
}

export interface Timeline {
  /** A place has a `line` only if it is in the source, and not in the runtime library. */
  readonly cycles: Cycles;
  /** The first ones, if the run has too many. */
  readonly bars: readonly Bar[];
  readonly omittedBars: number;
  /** Set if the run did not reach its end. */
  readonly cutShortBy?: "trap" | "time";
}

/** Runs the program once more, by itself, to estimate its cycles. */
import { type CodePlace, run, type TimelineBar } from "@linx/toolchain";
import type { Timeline } from "../protocol/timing-views.ts";
import { sourceName } from "./problems.ts";

const maxBars = 2000;
/** The editor's worker does this, and must answer other questions soon. */
const maxMilliseconds = 2000;

/** Undefined if the program cannot be built. */
export function timelineOf(
  source: string,
  lanes: number,
): Timeline | undefined {
  const bars: TimelineBar[] = [];
  let omittedBars = 0;
  let deadline: number | undefined;

  const { cycles, ending } = run({
    files: [{ name: sourceName, contents: source }],
    lanes,
    memory: 64 * 2 ** 20,
    fold: false,
    onOutput: () => {},
    onTimeline(bar) {
      if (bars.length < maxBars) bars.push(inSource(bar));
      else omittedBars += 1;
    },
    onProgress() {
      deadline ??= Date.now() + maxMilliseconds;
      return Date.now() > deadline;
    },
  });
  if (!cycles) return undefined;

  const lines = cycles.lines.map(inSource);
  const advice = cycles.advice.map(inSource);
  const cause = ending === "trap" ? "trap" : "time";
  return {
    cycles: { ...cycles, lines, advice },
    bars,
    omittedBars,
    cutShortBy: ending === "exit" ? undefined : cause,
  };
}

function inSource<Place extends CodePlace>(place: Place): Place {
  return place.file === sourceName ? place : { ...place, line: undefined };
}

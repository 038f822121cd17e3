/** Runs the program once more, by itself, to estimate its cycles. */
import { shortenNames } from "@linx/diagnostics";
import { type CodePlace, run } from "@linx/toolchain";
import type { Source } from "../protocol/messages.ts";
import type { Bar, Timeline } from "../protocol/timing-views.ts";
import type { Document } from "./document.ts";
import { optionsOf } from "./program.ts";

const maxBars = 2000;
/** The editor's worker does this, and must answer other questions soon. */
const maxMilliseconds = 2000;

/** Undefined if the program cannot be built. */
export function timelineOf(
  source: Source,
  lanes: number,
  document: Document,
): Timeline | undefined {
  const inSource = <Place extends CodePlace>(place: Place): Place => ({
    ...place,
    symbol: shortenNames(place.symbol),
    line: document.linesOf(place)[0],
  });
  const bars: Bar[] = [];
  let omittedBars = 0;
  let deadline: number | undefined;

  const { cycles, ending } = run({
    ...optionsOf(source),
    lanes,
    onOutput: () => {},
    onTimeline(bar) {
      if (bars.length < maxBars)
        bars.push({ ...inSource(bar), lines: document.linesOf(bar) });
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

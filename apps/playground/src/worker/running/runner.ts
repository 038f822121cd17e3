/** Holds the one program that the page is running. */
import type { RunnerService } from "../../protocol/messages.ts";
import { Run } from "./run.ts";
import { Slices } from "./slices.ts";

export function createRunner(slices = new Slices()): RunnerService {
  let latest: Run | undefined;
  const running = (): Run => {
    if (!latest) throw new Error("no program has been started");
    return latest;
  };

  return {
    start(program, motion, breakpoints) {
      latest = new Run(program, slices);
      return latest.begin(motion, breakpoints);
    },
    move: (motion, breakpoints) => running().move(motion, breakpoints),
    proceed: (breakpoints) => running().proceed(breakpoints),
    picture: (tile, reading) => latest?.picture(tile, reading),
  };
}

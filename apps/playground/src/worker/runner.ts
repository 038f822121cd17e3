/** Holds the one program that the page is running. */
import type { RunnerService } from "../protocol/messages.ts";
import { Run } from "./run.ts";

/** How long a program runs before the page hears of it, and can stop it. */
const standardSlice = 100;

export function createRunner(milliseconds = standardSlice): RunnerService {
  let latest: Run | undefined;
  const running = (): Run => {
    if (!latest) throw new Error("no program has been started");
    return latest;
  };

  return {
    start(program, motion) {
      latest = new Run(program, milliseconds);
      return latest.begin(motion);
    },
    move: (motion) => running().move(motion),
    proceed: () => running().proceed(),
    picture: (tile, reading) => latest?.picture(tile, reading),
  };
}

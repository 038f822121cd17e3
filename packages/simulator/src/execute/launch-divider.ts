/**
 * Runs a launch a few groups at a time, if the host asks for that. Between two parts no group is
 * running, so the machine can be saved there, and the next part may go to the other engine.
 */
import type { Launch } from "../state/launch.ts";
import type { Machine } from "../state/machine.ts";
import { isResumable } from "../system/saved-block.ts";
import type { Engine } from "./engine.ts";

export interface Progress {
  readonly launch: Launch;
  /** How many groups have finished, and the instructions that they have run. */
  groups: number;
  instructions: number;
}

export class LaunchDivider {
  /** Gives the number of groups in the next part. Without it, launches run whole. */
  sizeOfNext: ((progress: Readonly<Progress>) => number) | undefined;
  /** Brings the next launch to where a snapshot was taken. */
  resume: ((progress: Progress) => void) | undefined;

  #progress: Progress | undefined;
  #part: Launch | undefined;

  /** As `Engine.runGroups`. */
  run(machine: Machine, launch: Launch, engine: Engine): number {
    if (!this.sizeOfNext || !isDivisible(machine, launch))
      return engine.runGroups(launch);

    if (this.#progress?.launch !== launch) {
      this.#progress = { launch, groups: 0, instructions: 0 };
      this.#part = undefined;
      this.resume?.(this.#progress);
      this.resume = undefined;
    }

    const progress = this.#progress;
    while (progress.groups < launch.grid.groups) {
      const first = progress.groups;
      const count =
        this.#part?.part?.count ??
        Math.min(this.sizeOfNext(progress), launch.grid.groups - first);
      const part = { first, count, instructionsBefore: progress.instructions };
      this.#part ??= { ...launch, part };
      progress.instructions += engine.runGroups(this.#part);
      progress.groups += count;
      this.#part = undefined;
    }
    return progress.instructions;
  }
}

/** Any other launch has more state between its groups than its formals and its tiles. */
function isDivisible(machine: Machine, launch: Launch): boolean {
  return (
    launch.schedule === "forward" &&
    !launch.block.bindings.isAtomic &&
    !isResumable(machine, launch) &&
    machine.system.caller === undefined
  );
}

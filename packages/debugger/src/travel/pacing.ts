/** The two choices of a run that go by the clock. Neither changes what it computes. */
import type { LoadedBlock } from "@linx/simulator";

/** In milliseconds of running. */
const standardInterval = 100;
/** A checkpoint that takes longer than this puts off the next in proportion. */
const cheapCheckpoint = 25;

/** Says when a checkpoint is due. Time in which the program stands still does not count. */
export class CheckpointTimer {
  readonly #interval: number;
  #slowness = 1;
  /** Since the last checkpoint, up to the time `#since`. */
  #elapsed = 0;
  #since = 0;

  constructor(interval = standardInterval) {
    this.#interval = interval;
  }

  start(): void {
    this.#since = performance.now();
  }

  stop(): void {
    this.#elapsed += performance.now() - this.#since;
  }

  /** One that is sure to be used is due early, and is not put off. */
  ifDue(takeCheckpoint: () => void, isWanted = false): void {
    const before = performance.now();
    const wait = this.#interval * (isWanted ? 0.25 : this.#slowness);
    if (this.#elapsed + before - this.#since < wait) return;

    takeCheckpoint();
    this.start();
    this.#elapsed = 0;
    this.#slowness = Math.max(1, (this.#since - before) / cheapCheckpoint);
  }
}

/** In milliseconds. */
const timeOfPart = 5;
/** A trap in translated code costs the interpretation of its part. */
const largestPart = 1024;

/** Finds, for each separated block, how many of its groups make a short part of a launch. */
export class PartSizes {
  readonly #sizes = new Map<LoadedBlock, number>();
  #lastAsked = 0;

  /** Doubles while parts are quick, and halves while they are not. */
  next(block: LoadedBlock): number {
    const now = performance.now();
    const last = this.#sizes.get(block) ?? 1;
    const size =
      now - this.#lastAsked < timeOfPart
        ? Math.min(2 * last, largestPart)
        : Math.ceil(last / 2);
    this.#lastAsked = now;
    this.#sizes.set(block, size);
    return size;
  }
}

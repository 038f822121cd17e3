/** The two choices of a run that go by the clock. Neither changes what it computes. */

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
const timeOfSlice = 5;

/** Finds how many blocks, or groups, make a short slice of the run. They differ in cost a million times over. */
export class SliceSize {
  readonly #largest: number;
  #size = 1;
  #lastAsked = 0;

  constructor(largest: number) {
    this.#largest = largest;
  }

  /** Doubles while slices are quick, and halves while they are not. */
  next(): number {
    const now = performance.now();
    this.#size =
      now - this.#lastAsked < timeOfSlice
        ? Math.min(2 * this.#size, this.#largest)
        : Math.ceil(this.#size / 2);
    this.#lastAsked = now;
    return this.#size;
  }
}

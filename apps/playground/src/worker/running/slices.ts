/**
 * When a running program gives way, so that the page hears of it and can stop it.
 *
 * A replay, or a group in translated code, loses its work if it is interrupted. It gets a longer
 * time, which doubles whenever it runs out, so that the work is done in the end.
 */
export class Slices {
  readonly #length: number;
  readonly #firstPatience: number;
  #patience = 0;
  #start = 0;
  #waitingSince = 0;

  /** Both are in milliseconds. */
  constructor(length = 100, patience = 2000) {
    this.#length = length;
    this.#firstPatience = patience;
  }

  beginMotion(): void {
    this.#patience = this.#firstPatience;
  }

  beginSlice(): void {
    this.#start = performance.now();
    this.#waitingSince = this.#start;
  }

  isOver(wouldLoseWork: boolean): boolean {
    const now = performance.now();
    if (!wouldLoseWork) return now >= this.#start + this.#length;
    if (now < this.#waitingSince + this.#patience) return false;

    // The debugger now replays to a place where it can stand, and needs time for that too.
    this.#waitingSince = now;
    this.#patience *= 2;
    return true;
  }
}

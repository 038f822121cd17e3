/**
 * What the host has seen of a program, which decides where regions start and what
 * they include.
 *
 * Translated code comes back to the host in the middle of functions: at a cold callee,
 * a system call or the end of a slice. A region for each such place would translate the
 * same blocks many times over, so a block that is already part of one must run longer
 * before it starts another.
 */
import type { LoadedBlock } from "../../state/program.ts";

/** Each copy of a block raises its threshold by this many times the first. */
const reluctance = 2;
/** The cases of a large interpreter would otherwise each get a copy of all the others. */
const maxCopiesWithTargets = 6;
const maxTargets = 64;

interface Tally {
  hasRun: boolean;
  /** Since it was last translated. */
  visits: number;
  copies: number;
  readonly targets: Set<number>;
}

export class Profile {
  readonly #hotAfter: number;
  /** By address, so that no block is kept for the sake of its tally. */
  readonly #tallies = new Map<number, Tally>();

  constructor(hotAfter: number) {
    this.#hotAfter = hotAfter;
  }

  clear(): void {
    this.#tallies.clear();
  }

  /** Counts a visit, and gives whether that is the one at which a region should start here. */
  visit(block: LoadedBlock): boolean {
    const tally = this.#tallyOf(block);
    const threshold = this.#hotAfter * (1 + reluctance * tally.copies);
    tally.hasRun = true;
    return tally.visits++ === threshold;
  }

  noteTarget(block: LoadedBlock, target: number): void {
    const { targets } = this.#tallyOf(block);
    if (targets.size < maxTargets) targets.add(target);
  }

  noteRegion(blocks: readonly LoadedBlock[]): void {
    for (const block of new Set(blocks)) {
      const tally = this.#tallyOf(block);
      tally.copies += 1;
      tally.visits = 0;
    }
  }

  /** With no warm-up there is nothing to go by, and every block counts. */
  hasRun(block: LoadedBlock): boolean {
    return this.#hotAfter === 0 || this.#tallyOf(block).hasRun;
  }

  likelyTargets(block: LoadedBlock): number[] {
    const { copies, targets } = this.#tallyOf(block);
    return copies < maxCopiesWithTargets ? [...targets] : [];
  }

  #tallyOf({ address }: LoadedBlock): Tally {
    let tally = this.#tallies.get(address);
    if (!tally) {
      tally = { hasRun: false, visits: 0, copies: 0, targets: new Set() };
      this.#tallies.set(address, tally);
    }
    return tally;
  }
}

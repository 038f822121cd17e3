/**
 * The execution profile of interpreted blocks, which decides where regions start and what they
 * include.
 *
 * Translated code often returns to the host in the middle of a function: at a cold callee, at a
 * system call, or when its fuel ends. A region for each such point would translate the same blocks
 * many times. So the threshold backs off: with `hotAfter` at 50, a block that is already in one
 * region needs 150 visits to start another.
 */
import type { LoadedBlock } from "../../state/program.ts";

/** Each region that holds a block raises its threshold by this many times `hotAfter`. */
const backoff = 2;
/**
 * Past this, a computed jump predicts nothing. Each case of a large `switch` would otherwise copy
 * all the others.
 */
const maxCopiesWithTargets = 6;
const maxTargets = 64;

interface BlockProfile {
  hasRun: boolean;
  /** The visits since it was last translated. */
  visits: number;
  copies: number;
  readonly targets: Set<number>;
}

export class Profile {
  readonly #hotAfter: number;
  /** By address, so that the profile keeps no block alive after a flush of the decode cache. */
  readonly #blocks = new Map<number, BlockProfile>();

  constructor(hotAfter: number) {
    this.#hotAfter = hotAfter;
  }

  clear(): void {
    this.#blocks.clear();
  }

  /** Counts a visit, and returns whether the block has just become hot. */
  visit(block: LoadedBlock): boolean {
    const counts = this.#profileOf(block);
    const threshold = this.#hotAfter * (1 + backoff * counts.copies);
    counts.hasRun = true;
    return counts.visits++ === threshold;
  }

  noteTarget(block: LoadedBlock, target: number): void {
    const { targets } = this.#profileOf(block);
    if (targets.size < maxTargets) targets.add(target);
  }

  noteRegion(blocks: readonly LoadedBlock[]): void {
    for (const block of new Set(blocks)) {
      const counts = this.#profileOf(block);
      counts.copies += 1;
      counts.visits = 0;
    }
  }

  /** With `hotAfter` at zero there is no profile, so every block counts as having run. */
  hasRun(block: LoadedBlock): boolean {
    return this.#hotAfter === 0 || this.#profileOf(block).hasRun;
  }

  likelyTargets(block: LoadedBlock): number[] {
    const { copies, targets } = this.#profileOf(block);
    return copies < maxCopiesWithTargets ? [...targets] : [];
  }

  #profileOf({ address }: LoadedBlock): BlockProfile {
    let counts = this.#blocks.get(address);
    if (!counts) {
      counts = { hasRun: false, visits: 0, copies: 0, targets: new Set() };
      this.#blocks.set(address, counts);
    }
    return counts;
  }
}

/**
 * The execution profile of interpreted blocks, which decides where regions start and what they
 * include.
 *
 * Translated code often returns to the host in the middle of a function: at a cold callee, at a
 * system call, or when its fuel ends. A region for each such point would translate the same blocks
 * many times. So the threshold backs off: with `hotAfter` at 50, a block that is already in one
 * region needs 150 visits to start another.
 *
 * There is a budget too, and nothing becomes hot while it is overdrawn. Translation may spend the
 * time that translated code has saved, and a small share of the time spent interpreting. So
 * whatever a program's shape, the run takes at most that share longer than on the interpreter.
 */
import type { Machine } from "../../../state/machine.ts";
import type { LoadedBlock } from "../../../state/program.ts";

/** Each region that holds a block raises its threshold by this many times `hotAfter`. */
const backoff = 2;
/**
 * Past this, a computed jump predicts nothing. Each case of a large `switch` would otherwise copy
 * all the others.
 */
const maxCopiesWithTargets = 6;
const maxTargets = 64;

/** The time of translation, in interpreted instructions. */
const costs = { instruction: 80, region: 4000 };
const interpretedShare = 1 / 10;
/** Enough for the hot code of a small program. */
const initialCredit = 200_000;

/** Where the accesses of an instruction go. Mapped memory between the two counts as anywhere. */
export type Place = "data" | "stack" | "anywhere";

interface BlockProfile {
  runs: number;
  /** The visits since it was last translated. */
  visits: number;
  copies: number;
  readonly targets: Set<number>;
}

export class Profile {
  readonly #hotAfter: number;
  /** By address, so that the profile keeps no block alive after a flush of the decode cache. */
  readonly #blocks = new Map<number, BlockProfile>();

  readonly #machine: Machine;
  /** By the address of the instruction. */
  readonly #places = new Map<number, Place>();

  #credit = initialCredit;

  constructor(machine: Machine, hotAfter: number) {
    this.#machine = machine;
    this.#hotAfter = hotAfter;
  }

  clear(): void {
    this.#blocks.clear();
  }

  /** Counts a visit, and returns whether the block is hot. */
  visit(block: LoadedBlock): boolean {
    const counts = this.#profileOf(block);
    const threshold = this.#hotAfter * (1 + backoff * counts.copies);
    counts.runs += 1;
    this.#credit += interpretedShare * block.length;
    const isAffordable = this.#credit > 0 || this.#hotAfter === 0;
    return counts.visits++ >= threshold && isAffordable;
  }

  noteTarget(block: LoadedBlock, target: number): void {
    const { targets } = this.#profileOf(block);
    if (targets.size < maxTargets) targets.add(target);
  }

  readonly noteAccess = (address: bigint): void => {
    const { memory, barg } = this.#machine;
    const at = Number(address);
    const above = at >= memory.stackLimit ? "stack" : "anywhere";
    const place = at < memory.gap.start ? "data" : above;
    const known = this.#places.get(barg.instruction) ?? place;
    this.#places.set(barg.instruction, known === place ? place : "anywhere");
  };

  /** Credits the instructions that translated code has run. */
  noteSaving(instructions: number): void {
    this.#credit += instructions;
  }

  /** Charges for a region of so many instructions. */
  noteTranslation(length: number): void {
    this.#credit -= costs.region + costs.instruction * length;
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
    return this.#hotAfter === 0 || this.#profileOf(block).runs > 0;
  }

  /** Whether it is at least half way to being hot. */
  isWarm(block: LoadedBlock): boolean {
    return 2 * this.#profileOf(block).runs >= this.#hotAfter;
  }

  /** With `hotAfter` at zero there is no profile, and the guess is the commonest place. */
  placeOf(instruction: number, isThroughSp: boolean): Place {
    const unknown = this.#hotAfter === 0 ? "data" : "anywhere";
    return this.#places.get(instruction) ?? (isThroughSp ? "stack" : unknown);
  }

  likelyTargets(block: LoadedBlock): number[] {
    const { copies, targets } = this.#profileOf(block);
    return copies < maxCopiesWithTargets ? [...targets] : [];
  }

  #profileOf({ address }: LoadedBlock): BlockProfile {
    let counts = this.#blocks.get(address);
    if (!counts) {
      counts = { runs: 0, visits: 0, copies: 0, targets: new Set() };
      this.#blocks.set(address, counts);
    }
    return counts;
  }
}

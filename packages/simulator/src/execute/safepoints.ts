/**
 * How a host hears from a run that keeps its thread busy. The engines report their
 * work wherever they could go on for long: between blocks, between groups and in
 * the loops of a body. Every so often that calls the host, which may stop the run.
 */

/** A group of the running block, and the instruction that it is about to run. */
export interface InBody {
  readonly group: number;
  readonly address: number;
}

/** Gives true to stop the run. It may read the machine. */
export type Listener = (inBody: InBody | undefined) => boolean;

/** In groups, or in interpreted instructions of a body. */
const workPerBeat = 1024;
/** One block may be a large product. */
const workOfBlock = 64;

export class Interrupted extends Error {
  readonly inBody: InBody;

  constructor(inBody: InBody) {
    super("interrupted");
    this.inBody = inBody;
  }
}

export class Pulse {
  readonly #listener: Listener;
  #left = workPerBeat;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** Whether the host wants the run stopped. */
  betweenBlocks(blocksRun: number): boolean {
    return this.#isDue(blocksRun * workOfBlock) && this.#listener(undefined);
  }

  /** Abandons the block if the host wants the run stopped. */
  inBody(work: number, group: number, address: number): void {
    if (this.#isDue(work) && this.#listener({ group, address }))
      throw new Interrupted({ group, address });
  }

  #isDue(work: number): boolean {
    this.#left -= work;
    if (this.#left > 0) return false;
    this.#left = workPerBeat;
    return true;
  }
}

/**
 * Safepoints let the host interrupt a run that keeps its thread busy. The engines report
 * their work wherever they could go on for long: between blocks, between groups, and in
 * the loops of a body. After enough work the host is polled, and may stop the run.
 */

/** A group of the running block, and the instruction that it is about to run. */
export interface BodyPosition {
  readonly group: number;
  readonly address: number;
}

/** Returns true to stop the run. It may read the machine. */
export type Poll = (inBody: BodyPosition | undefined) => boolean;

/** A unit of work is a translated group, or an interpreted instruction of a body. */
const workPerPoll = 1024;
/** A block counts for more, since it may be a large matrix product. */
const workOfBlock = 64;

export class Interrupted extends Error {
  readonly inBody: BodyPosition | undefined;

  constructor(inBody?: BodyPosition) {
    super("interrupted");
    this.inBody = inBody;
  }
}

/** Its methods throw `Interrupted` when the host wants the run stopped. */
export class Safepoints {
  poll: Poll | undefined;
  #left = workPerPoll;

  betweenBlocks(blocksRun: number): void {
    if (this.#isDue(blocksRun * workOfBlock) && this.poll?.(undefined))
      throw new Interrupted();
  }

  inBody(work: number, group: number, address: number): void {
    if (this.#isDue(work) && this.poll?.({ group, address }))
      throw new Interrupted({ group, address });
  }

  #isDue(work: number): boolean {
    this.#left -= work;
    if (this.#left > 0) return false;
    this.#left = workPerPoll;
    return true;
  }
}

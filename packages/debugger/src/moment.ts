/** The points at which a run can stand: before a header, an instruction, or the BSTOP of a group. */
import type { GroupState, Launch, LoadedBlock } from "@linx/simulator";

/** The same moment has the same time in every replay, on either engine. */
export interface Time {
  /** How many have been committed. */
  readonly blocks: number;
  /** Zero at the header, and rising through the block. */
  readonly tick: number;
}

export interface RunningGroup {
  readonly launch: Launch;
  readonly number: number;
  readonly state: GroupState;
  /** The tick of its first instruction. */
  readonly firstTick: number;
}

export interface Moment extends Time {
  readonly block: LoadedBlock;
  readonly address: number;
  readonly group?: RunningGroup;
}

export const never: Time = { blocks: Infinity, tick: 0 };

export function startOfBlock(blocks: number): Time {
  return { blocks, tick: 0 };
}

export function isBefore(a: Time, b: Time): boolean {
  return a.blocks < b.blocks || (a.blocks === b.blocks && a.tick < b.tick);
}

/** The positions at which a run can stop: before a header, an instruction, or the BSTOP of a group. */
import type { Group, LoadedBlock } from "@linx/simulator";

/** Logical time. A position has the same time in every replay, on either engine. */
export interface Time {
  /** How many blocks have been committed. */
  readonly blocks: number;
  /** Zero at the header, and rising through the block. */
  readonly tick: number;
}

export interface Position extends Time {
  readonly block: LoadedBlock;
  readonly address: number;
  readonly group?: Group;
  /** The tick at which the group started, or zero outside a body. */
  readonly groupStart: number;
}

export const never: Time = { blocks: Infinity, tick: 0 };

export function startOfBlock(blocks: number): Time {
  return { blocks, tick: 0 };
}

export function isBefore(a: Time, b: Time): boolean {
  return a.blocks < b.blocks || (a.blocks === b.blocks && a.tick < b.tick);
}

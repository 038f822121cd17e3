/** Logical time. A position has the same time in every replay, on either engine. */
import type { Group, LoadedBlock } from "@linx/simulator";

export interface Time {
  /** How many blocks have been committed. */
  readonly blocks: number;
  /** How many groups of the block have begun. */
  readonly groups: number;
  /** Zero at the header and at the start of a group, and rising from there. */
  readonly tick: number;
}

/** Where a run can stop: before a header, an instruction, or the BSTOP of a group. */
export interface Position extends Time {
  readonly block: LoadedBlock;
  readonly address: number;
  readonly group?: Group;
}

export const never: Time = { blocks: Infinity, groups: 0, tick: 0 };

export function startOfBlock(blocks: number): Time {
  return { blocks, groups: 0, tick: 0 };
}

/** The start of the group that runs once `finished` others have. */
export function startOfGroup(blocks: number, finished: number): Time {
  return { blocks, groups: finished + 1, tick: 0 };
}

/** The time alone, which does not keep a position's machine alive. */
export function timeOf({ blocks, groups, tick }: Time): Time {
  return { blocks, groups, tick };
}

export function isBefore(a: Time, b: Time): boolean {
  if (a.blocks !== b.blocks) return a.blocks < b.blocks;
  return a.groups === b.groups ? a.tick < b.tick : a.groups < b.groups;
}

export function earlierOf(a: Time, b: Time): Time {
  return isBefore(b, a) ? b : a;
}

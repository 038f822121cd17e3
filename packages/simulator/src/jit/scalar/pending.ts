/** The registers whose slots are stale, at one point of a region. */
import { slots } from "../../state/registers.ts";

/** What has not been written back. It is immutable, so that each path can have its own. */
export interface Pending {
  /** A bit for each GGPR. */
  readonly ggprs: number;
  /** How many of the newest entries. The older ones are that many slots further forward. */
  readonly t: number;
  readonly u: number;
}

export const nothingPending: Pending = { ggprs: 0, t: 0, u: 0 };

/** Whether the register with a number in `Registers` is among those that are pending. */
export function isPending({ ggprs, t, u }: Pending, number: number): boolean {
  if (number < slots.t) return (ggprs & (1 << number)) !== 0;
  return (number < slots.u ? t : u) > 0;
}

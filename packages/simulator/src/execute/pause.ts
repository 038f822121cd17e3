/** How a debugger stops a run inside a block, and keeps the fast engine for all that it need not see. */
import type { Machine } from "../state/machine.ts";
import type { AddressRange } from "../state/memory.ts";
import type { LoadedBlock } from "../state/program.ts";

/**
 * An observer throws it from `enterBlock`, `enterStep` or `leaveGroup` to end the slice
 * there. The next slice goes on from that point, and repeats the event unless it was the first.
 */
export class Pause extends Error {
  /** Set if the block was left in a state that can be read, but that it cannot go on from. */
  isFinal = false;
}

/**
 * What observers must hear of. They may hear of more, and of a scalar block from
 * the middle on. The machine keeps its translations while it keeps the same focus.
 */
export interface Focus {
  readonly includes: (block: LoadedBlock) => boolean;
  /** Where the accesses of scalar blocks count, even of those that are not included. */
  readonly accesses: Readonly<
    Record<"load" | "store", readonly AddressRange[]>
  >;
}

export function isObserved(
  { observer, focus }: Machine,
  block: LoadedBlock,
): boolean {
  return observer !== undefined && (focus?.includes(block) ?? true);
}

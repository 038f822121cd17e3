/**
 * Register promotion: which registers stay in locals where paths merge.
 *
 * A loop with no call carries those that it uses most, and does not write them back until it is
 * left. Any more would only be spilled, and each would add a store to every side exit.
 */
import { ggprNames, queueDepth, scalarQueues } from "@linx/isa";
import { loopOf } from "../ir/graph.ts";
import { nothingPending, type Pending } from "./pending.ts";
import type { Register, Usage } from "./regions/usage.ts";
import type { Block } from "./statements.ts";

export interface Residency {
  /** They are in locals, and their slots are stale. */
  readonly pending: Pending;
  /** The GGPRs that are in locals since the loop only reads them. */
  readonly invariant: readonly number[];
  /** At the header of a loop, the other registers that it may change. They are in their slots alone. */
  readonly changing: readonly Register[];
}

export const allInSlots: Residency = {
  pending: nothingPending,
  invariant: [],
  changing: [],
};

/** About as many as the host has registers to spare. */
const maxCarried = 10;

const allRegisters: readonly Register[] = [
  ...ggprNames.keys(),
  ...scalarQueues,
];

/** For the blocks of loops. `usageOf` gives "call" for a block after which any register may have changed. */
export function chooseResidency(
  blocks: readonly Block[],
  usageOf: (block: Block) => Usage | "call" | undefined,
): Map<Block, Residency> {
  const chosen = new Map<Block, Residency>();
  // An inner loop comes after the one around it, and so has the last word on its blocks.
  for (const header of blocks.filter(({ latches }) => latches.length > 0)) {
    const loop = loopOf(header);
    const usages = loop.flatMap((block) => usageOf(block) ?? []);
    const residency = usages.every((usage) => usage !== "call")
      ? residencyInLoop(usages)
      : { ...allInSlots, changing: allRegisters };

    const inside = { ...residency, changing: [] };
    for (const block of loop) chosen.set(block, inside);
    chosen.set(header, residency);
  }
  return chosen;
}

function residencyInLoop(usages: readonly Usage[]): Residency {
  const written = new Set(usages.flatMap(({ writes }) => writes));
  const uses = usages
    .flatMap(({ reads, writes }) => [...reads, ...writes])
    .filter(
      (register) => typeof register === "number" || written.has(register),
    );

  const pending = { ...nothingPending };
  const invariant: number[] = [];
  let room = maxCarried;
  for (const register of byFrequency(uses)) {
    const locals = typeof register === "number" ? 1 : queueDepth;
    if (locals > room) continue;
    room -= locals;

    if (typeof register !== "number") pending[register] = queueDepth;
    else if (written.has(register)) pending.ggprs |= 1 << register;
    else invariant.push(register);
    written.delete(register);
  }
  return { pending, invariant, changing: [...written] };
}

function byFrequency(uses: readonly Register[]): Register[] {
  const counts = new Map<Register, number>();
  for (const each of uses) counts.set(each, (counts.get(each) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).map(([each]) => each);
}

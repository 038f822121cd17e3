/** How a translated body divides its part of the WebAssembly memory. */
import { formalCounts, maxLanes, queueDepth, vectorHands } from "@linx/isa";
import { windowCount } from "../../state/local-space.ts";
import { laneArea, speculationArea } from "../layout.ts";

function allot<Name extends string>(
  first: number,
  sizes: Record<Name, number>,
): Record<Name, number> {
  let next = first;
  const starts = Object.entries<number>(sizes).map(([name, size]) => {
    next += size;
    return [name, next - size];
  });
  return Object.fromEntries(starts);
}

const vectorCount = vectorHands.length * queueDepth;

/** The numbers of a group's registers. Each queue has its newest entry first. */
export const register = allot(0, {
  vectors: vectorCount,
  t: queueDepth,
  u: queueDepth,
  mask: 1,
  /** How many the group has run. */
  instructions: 1,
  end: 0,
});

/** The 64-bit slots in which the host describes a launch, and gets its results. */
export const slot = allot(laneArea.start / 8, {
  inputs: formalCounts.inputs,
  outputs: formalCounts.outputs,
  bounds: 3,
  /** The iterations of a row, or all of them under flat grouping. */
  rowLength: 1,
  /** Where a tile starts, and its size: the scratch, then each window, then an empty one for all other addresses. */
  scratch: 2,
  tiles: 2 * (windowCount + 1),
  /** The next group, and the one before which to stop. */
  group: 1,
  endGroup: 1,
  /** lc0 to lc2 of its lane 0. With flat grouping, lc0 holds the number of its first iteration. */
  counters: 3,
  /** How many the groups have run in this call. */
  instructions: 1,
  /** The count of a group's instructions after which a loop reaches a safepoint. */
  nextPoll: 1,
  /** 1 if scalar code has begun the launch, and left the rest to the host. */
  isUnderway: 1,
  /** After a side exit: the number of the check that failed, plus one, and the scalar registers. */
  failedCheck: 1,
  registers: register.end,
  /** In a speculative run: where the next record goes. */
  logEnd: 1,
  /** The argument and the result of the search for a proof. */
  proof: 1,
  end: 0,
});

/** A WebAssembly runtime swaps in optimised code only between calls, so a call ends after so many. */
export const instructionsPerPoll = 1 << 16;

/** The most iterations of coalesced groups that run together. */
export const longestStrip = 1024;
/** A vector of the widest lanes. */
export const vectorBytes = 8 * maxLanes;
export const maxCounters = 1 << 16;

/** In bytes. */
export const area = allot(Math.ceil(slot.end / 8) * 64, {
  /** What inactive lanes access in place of memory. */
  sink: 8 * longestStrip,
  /** The vector registers after a side exit. */
  savedVectors: vectorCount * vectorBytes,
  /** For each size of lane, two vectors that shuffles read in turn. Zeros lie before and after each. */
  shuffled: 9 * vectorBytes,
  /** The words 0, 1, 2 and so on. */
  laneNumbers: 4 * longestStrip,
  counters: 8 * maxCounters,
  /** Vectors that outlive their loop, up to the end of the lane area. */
  buffers: 0,
});

/** A byte for each page of the WebAssembly memory, which is 1 once the undo log has a copy of it. */
export const savedPages = { flags: speculationArea.start, bits: 12 } as const;

/** The 32-bit words of a record in the access log. For a gather or a scatter, the address of each lane follows. */
export const record = allot(0, {
  site: 1,
  group: 1,
  count: 1,
  window: 1,
  /** Where the family's pointer takes lane 0, and the range of all that its members access. */
  first: 1,
  stride: 1,
  low: 1,
  high: 1,
  /** A bit for each lane that makes no access. */
  inactive: 2,
  end: 0,
});

export const log = {
  start: savedPages.flags + 2 ** (32 - savedPages.bits),
  end: speculationArea.end,
} as const;

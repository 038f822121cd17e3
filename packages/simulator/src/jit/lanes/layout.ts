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

/** The 64-bit slots in which the host describes a batch of groups, and gets its results. */
export const batch = allot(laneArea.start / 8, {
  inputs: formalCounts.inputs,
  outputs: formalCounts.outputs,
  bounds: 3,
  /** lc0 to lc2 of the first group. With flat grouping, lc0 holds the number of its first iteration. */
  counters: 3,
  /** The iterations of a row, or all of them under flat grouping. */
  rowLength: 1,
  lanes: 1,
  group: 1,
  groupLimit: 1,
  /** The count of instructions at which a loop next reaches a safepoint. */
  nextPoll: 1,
  /** Where a tile starts, and its size: the scratch, then each window of the local space. */
  scratch: 1,
  scratchSize: 1,
  tiles: 2 * windowCount,
  instructions: 1,
  /** In a speculative run: where the next record goes. */
  logEnd: 1,
  end: 0,
});

/**
 * A vector buffer has one part for 32-bit lanes and one for 64-bit lanes, so a loop that widens in
 * place never overwrites its source.
 */
const narrowBytes = 4 * maxLanes;
const bufferBytes = narrowBytes + 8 * maxLanes;
const firstBuffer = Math.ceil((8 * batch.end) / 64) * 64;

/** One more than a hand has entries, so that a result need not overwrite a source. */
const buffersPerHand = queueDepth + 1;

/** Lanes of up to 32 bits are kept in 32. */
export function laneBytes(bits: number): number {
  return bits === 64 ? 8 : 4;
}

export function vectorBuffer(
  hand: number,
  buffer: number,
  bits: number,
): number {
  const start = firstBuffer + (hand * buffersPerHand + buffer) * bufferBytes;
  return bits === 64 ? start + narrowBytes : start;
}

const firstStage =
  firstBuffer + vectorHands.length * buffersPerHand * bufferBytes;
const stageBytes = 8 * maxLanes;

/** Each access may need a stage: a buffer of its elements, for when they cannot be read or written in place. */
export const maxSteps =
  Math.floor((laneArea.end - firstStage) / stageBytes) - 1;

export function stageOf(step: number): number {
  return firstStage + step * stageBytes;
}

/** A byte for each page of the WebAssembly memory, which is 1 once the undo log has a copy of it. */
export const savedPages = { flags: speculationArea.start, bits: 14 } as const;

/** The 32-bit words of a record in the access log. */
export const record = allot(0, {
  site: 1,
  group: 1,
  lane: 1,
  count: 1,
  window: 1,
  start: 1,
  /** A bit for each lane of the span that makes no access. */
  inactive: 2,
  end: 0,
});

export const log = {
  start: savedPages.flags + 2 ** (32 - savedPages.bits),
  /** Up to here there is room for a coalesced group, or for an atomic's load and store in every lane. */
  full: speculationArea.end - 2 * maxLanes * 4 * record.end,
  end: speculationArea.end,
} as const;

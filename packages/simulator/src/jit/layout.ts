/** How the JIT divides the engine area of the WebAssembly memory. */
import { queueDepth } from "@linx/isa";
import { distinctLimit } from "../execute/launch-guard.ts";
import { engineArea } from "../state/memory-map.ts";

const first = engineArea.start / 8;

/** The 64-bit slots through which translated scalar code and the host pass values. */
export const exchange = {
  /** The next block, or `sideExited`. */
  pc: first,
  /** The block that was committed last. */
  previous: first + 1,
  /** The instructions that may still run, times `fuelUnit`, plus the blocks that have been committed. */
  counter: first + 2,
  /** Zero while CSTATE has the default rounding mode, and its inexact flag is set. */
  needsExactFloats: first + 3,
  /** After a side exit: its number, the block's condition or target, and the pending pushes. */
  sideExit: first + 4,
  argument: first + 5,
  /** The instructions that bodies may still run in direct launches. It may go below zero. */
  launchBudget: first + 6,
  /** The index in the table of the function that the relay is to jump to. */
  relayed: first + 7,
  /** The work that tile blocks may still do, and the most bytes of tiles that have been live. */
  tileBudget: first + 8,
  peakTileBytes: first + 9,
  /** 1 if a service or a stub has finished its block. */
  isServed: first + 10,
  pushed: { t: first + 11, u: first + 11 + queueDepth },
  end: first + 11 + 2 * queueDepth,
} as const;

/** One addition updates both parts of the counter, and its sign tests the fuel. */
export const fuelUnit = 2 ** 26;

/** No region starts at this `pc`, so every translated caller returns to the host. */
export const sideExited = -1n;

/** Where a tile kernel finds its arguments. There is room up to the lane area. */
export const kernelArguments = 8 * exchange.end;

/** The arguments and the vector registers of a translated body. */
export const laneArea = { start: 0x400, end: 0x100000 } as const;

/** Where the stubs of tile blocks count. */
export const tileCounters = {
  start: laneArea.end,
  end: laneArea.end + 0x10000,
} as const;

/** The access log of a speculative launch, and the flags of its saved pages. */
export const speculationArea = {
  start: tileCounters.end,
  end: 0x250000,
} as const;

/** A bit for each index that a scan has met. They are all zero between scans. */
export const scannedIndexes = speculationArea.end;

/** The proofs that let launches run unobserved. */
export const proofArea = {
  start: scannedIndexes + distinctLimit / 8,
  end: engineArea.end,
} as const;

/**
 * The bytes that ESAVE writes for the registers of an interrupted separated block.
 *
 * Up to `upperVectors` this is the manual's layout for a core that runs one group at a
 * time. The rest is what the manual leaves out and an exact resumption needs. Queues
 * are in the order T, U, VT, VU, VM, VN, each from its oldest entry on.
 */
import { formalCounts } from "./block-kinds.ts";

/** The room for one vector register, in `vectors` and again in `upperVectors`. */
export const savedVectorBytes = 256;

// biome-ignore format: a table
export const savedOffsets = {
  bounds:         0,    // LB0 to LB2, of 2 bytes each
  inputs:         8,    // RI0 to RI11
  outputs:        104,  // RO0 to RO3
  instruction:    136,  // TPC
  counters:       144,  // LC0 to LC2 of the first lane, of 2 bytes each
  mask:           152,  // P
  scalars:        160,  // T and U
  vectors:        224,  // the lanes, packed at their width
  upperVectors:   4320, // the second half of each register with 64-bit lanes
  vectorFacts:    8416, // three words for each register: width, writer and releaser
  header:         8800, // BPC, or zero if no block is saved
  writtenOutputs: 8808, // a bit for each RO that the group has written
  tileSizes:      8816, // a word for each output tile
} as const;

export const savedRegisterBytes =
  savedOffsets.tileSizes + 8 * formalCounts.outputTiles;

/** The size of T and U, which ESAVE can also save by themselves. */
export const savedQueueBytes = savedOffsets.vectors - savedOffsets.scalars;

/** How many tiles there are, and how large. */

/** `depth` is how many tiles a hand holds. The others are sizes in bytes. */
export const tileLimits = {
  depth: 16,
  smallest: 256,
  largest: 256 * 1024,
  live: 512 * 1024,
  scratch: 512 * 1024,
} as const;

/** LB0 to LB2 keep 16 bits, and C.B.DIMI gives them 8. */
export const boundLimits = { largest: 0xffff, compressed: 0xff } as const;

/** A scratch tile is always TS, the second output, even if it is the only one. */
export const scratchFormal = 1;

/** How many tiles TLOAD splits a matrix into, and TSTORE joins, at most. */
export const mostParts = 8;

/** How many tiles ESAVE and ERCOV name at most: one for registers, and one for each output tile. */
export const mostSavedTiles = 5;

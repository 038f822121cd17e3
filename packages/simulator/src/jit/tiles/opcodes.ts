/** The SIMD instructions that tile kernels need beyond those of bodies. */

/** Accesses to one element, by its bits. */
// biome-ignore format: a table
export const elementwise = {
  8:  { splat: 0x07, loadLane: 0x54, storeLane: 0x58 },
  16: { splat: 0x08, loadLane: 0x55, storeLane: 0x59 },
  32: { splat: 0x09, loadLane: 0x56, storeLane: 0x5a },
  64: { splat: 0x0a, loadLane: 0x57, storeLane: 0x5b },
} as const;

export const anyTrue = 0x53;

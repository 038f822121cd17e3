/** The counts of `--stats` and `--profile`. They are events, not cycles. */

export interface Tally {
  /** Committed. */
  blocks: number;
  /** Those of a body count once for each group. */
  instructions: number;
  groups: number;
  /**
   * Summed over the instructions that run in each lane: the lanes that the machine has, and those
   * that were active.
   */
  offeredLanes: number;
  activeLanes: number;
  /** From and to memory. */
  bytesLoaded: number;
  bytesStored: number;
  /** By bodies, from and to their tiles. */
  localBytesLoaded: number;
  localBytesStored: number;
}

export type Counts = Readonly<Tally>;

export function noCounts(): Tally {
  // biome-ignore format: a line per subject
  return {
    blocks: 0, instructions: 0, groups: 0,
    offeredLanes: 0, activeLanes: 0,
    bytesLoaded: 0, bytesStored: 0, localBytesLoaded: 0, localBytesStored: 0,
  };
}

export function addTo(sum: Tally, more: Counts): Tally {
  for (const name of Object.keys(sum) as (keyof Tally)[])
    sum[name] += more[name];
  return sum;
}

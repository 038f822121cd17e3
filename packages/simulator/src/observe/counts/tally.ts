/** What is counted, and what one instruction adds to it. */
import { type Effect, memoize, nodesOf } from "@linx/isa";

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
  /** By tile blocks and bodies. Each is for one line. */
  memoryRequests: number;
  /** Of matrix products: on data, and in all, with the padding. */
  multiplyAdds: number;
  paddedMultiplyAdds: number;
}

export type Counts = Readonly<Tally>;

export function noCounts(): Tally {
  // biome-ignore format: a line per subject
  return {
    blocks: 0, instructions: 0, groups: 0,
    offeredLanes: 0, activeLanes: 0,
    bytesLoaded: 0, bytesStored: 0, localBytesLoaded: 0, localBytesStored: 0,
    memoryRequests: 0, multiplyAdds: 0, paddedMultiplyAdds: 0,
  };
}

export function addTo(sum: Tally, more: Counts): Tally {
  for (const name of Object.keys(sum) as (keyof Tally)[])
    sum[name] += more[name];
  return sum;
}

/** Which count an access adds to, by its space and its kind. */
export const trafficNames = {
  global: { load: "bytesLoaded", store: "bytesStored" },
  local: { load: "localBytesLoaded", store: "localBytesStored" },
} as const;

/** Adds the bytes that an instruction loads and stores, once for each time or lane that it has run. */
export function addTraffic(
  sum: Tally,
  effects: readonly Effect[],
  times: number,
): void {
  for (const { space, op, size } of accessesOf(effects))
    sum[trafficNames[space][op]] += size * times;
}

/** A meaning may spell out the same load twice, as that of FRET.STK does. */
const accessesOf = memoize((effects: readonly Effect[]) => {
  const accesses = nodesOf(effects).filter(
    (node) => node.op === "load" || node.op === "store",
  );
  if (accesses.length < 2) return accesses;

  const textOf = (access: unknown): string =>
    JSON.stringify(access, (_, part) =>
      typeof part === "bigint" ? `${part}` : part,
    );
  return [...new Map(accesses.map((each) => [textOf(each), each])).values()];
});

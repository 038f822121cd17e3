/** Runs one benchmark, checks its results, and gives a row of the table for each pair of sides. */
import type { Benchmark } from "./benchmarks.ts";
import { type Comparison, compare } from "./compare.ts";
import type { Contender } from "./contender.ts";
import { isInstalled, type Sample } from "./processes.ts";

export interface Row {
  readonly ours: string;
  readonly peer: string;
  /** Our cost and the peer's, or why they were not measured. */
  readonly costs: readonly [ours: Sample, theirs: Sample] | string;
}

export function againstPeers(
  { ours, peers, oracle, tolerance, repeats = 1 }: Benchmark,
  runs: number,
): Row[] {
  const lacks = ({ needs }: Contender): string[] =>
    needs.filter((program) => !isInstalled(program));
  const present = peers.filter((peer) => lacks(peer).length === 0);
  const skipped = peers
    .filter((peer) => !present.includes(peer))
    .map((peer) => ({
      ours: "",
      peer: peer.name,
      costs: `skipped: no ${lacks(peer).join(", ")}`,
    }));
  if (present.length === 0) return skipped;

  const comparison = compare([...ours, ...present], runs * repeats, oracle);
  requireAgreement(comparison, tolerance);
  const measured = ours.flatMap((side) =>
    present.map((peer) => rowOf(comparison, side, peer)),
  );
  return [...measured, ...skipped];
}

/** Compares a job with a tenth of itself, as whole processes. A ratio of 10 means that time grows linearly. */
export function againstTenth(
  whole: Benchmark,
  tenth: Benchmark,
  runs: number,
): Row[] {
  return whole.ours.map((ours, index) => {
    const side = withoutResult(ours, ours.name);
    const peer = withoutResult(tenth.ours[index] as Contender, "a tenth");
    return rowOf(compare([side, peer], runs), side, peer);
  });
}

/** Jobs of two sizes have different checksums, so none is compared. */
function withoutResult({ needs, prepare }: Contender, name: string): Contender {
  return {
    name,
    needs,
    prepare: (folder) => ({ ...prepare(folder), result: undefined }),
  };
}

function requireAgreement({ results }: Comparison, tolerance?: number): void {
  const [first = "", ...others] = new Set(results.map(({ result }) => result));
  if (others.every((other) => tolerance && isClose(first, other, tolerance)))
    return;
  throw new Error(`the results differ: ${JSON.stringify(results)}`);
}

function isClose(left: string, right: string, tolerance: number): boolean {
  const numbersOf = (text: string): number[] => text.split(" ").map(Number);
  const [ours, theirs] = [numbersOf(left), numbersOf(right)];
  const limit = tolerance * Math.max(...theirs.map(Math.abs));
  return theirs.every(
    (value, at) => Math.abs(value - (ours[at] ?? NaN)) <= limit,
  );
}

function rowOf({ medians }: Comparison, side: Contender, peer: Contender): Row {
  return {
    ours: side.name,
    peer: peer.name,
    costs: [medians.get(side) as Sample, medians.get(peer) as Sample],
  };
}

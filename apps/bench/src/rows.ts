/** Runs one benchmark, checks its results, and gives a row of the table for each pair of sides. */
import type { Benchmark } from "./benchmarks.ts";
import { type Comparison, compare } from "./compare.ts";
import type { Contender } from "./contender.ts";
import { isInstalled, type Sample } from "./processes.ts";

/** Our side and its cost, the other side and its cost, and the ratio of their times. */
export type Row = readonly string[];

export function againstPeers(
  { ours, peers, oracle, repeats = 1 }: Benchmark,
  runs: number,
): Row[] {
  const lacks = ({ needs }: Contender): string[] =>
    needs.filter((program) => !isInstalled(program));
  const present = peers.filter((peer) => lacks(peer).length === 0);
  const skipped = peers
    .filter((peer) => !present.includes(peer))
    .map((peer) => [
      "",
      "",
      peer.name,
      `skipped: no ${lacks(peer).join(", ")}`,
    ]);
  if (present.length === 0) return skipped;

  const comparison = compare([...ours, ...present], runs * repeats, oracle);
  requireAgreement(comparison);
  const measured = ours.flatMap((side) =>
    present.map((peer) => rowOf(comparison, side, peer)),
  );
  return [...measured, ...skipped];
}

/** Compares a job with a tenth of itself. A ratio of 10 means that time grows linearly. */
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

function requireAgreement({ results }: Comparison): void {
  if (new Set(results.map(({ result }) => result)).size <= 1) return;
  throw new Error(`the results differ: ${JSON.stringify(results)}`);
}

function rowOf({ medians }: Comparison, side: Contender, peer: Contender): Row {
  const ours = medians.get(side) as Sample;
  const theirs = medians.get(peer) as Sample;
  const ratio = (ours.seconds / theirs.seconds).toPrecision(3);
  return [side.name, costOf(ours), peer.name, costOf(theirs), ratio];
}

function costOf({ seconds, usage }: Sample): string {
  const time = `${seconds.toPrecision(3)} s`;
  if (!usage) return time;
  return `${time} (CPU ${usage.seconds.toFixed(2)}), ${usage.megabytes.toFixed(0)} MB`;
}

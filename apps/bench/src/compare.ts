/** Times the two sides of a benchmark in turns, so that a busy machine slows both alike. */
import { join } from "node:path";
import type { Benchmark } from "./benchmarks.ts";
import { execute, measure, type Sample } from "./processes.ts";

export interface Comparison {
  readonly ours: Sample;
  readonly peer: Sample;
}

/** Gives the run of each side that took the median time. Throws if any two outputs differ. */
export function compare(
  { workload, ours, peer, witness }: Benchmark,
  runs: number,
  folder: string,
): Comparison {
  const ourCommand = ours.prepare(workload, join(folder, "ours"));
  const peerCommand = peer.prepare(workload, join(folder, "peer"));

  const turns = Array.from({ length: runs }, () => ({
    ours: measure(ourCommand),
    peer: measure(peerCommand),
  }));

  const outputs = new Set(
    turns.flatMap((turn) => [turn.ours.output, turn.peer.output]),
  );
  if (witness) {
    const once = { ...workload, symbols: { ...workload.symbols, ROUNDS: 1 } };
    outputs.add(execute(witness.prepare(once, join(folder, "witness"))).stdout);
  }
  if (outputs.size > 1) {
    throw new Error(`the checksums differ:\n${[...outputs].join("")}`);
  }

  return {
    ours: median(turns.map((turn) => turn.ours)),
    peer: median(turns.map((turn) => turn.peer)),
  };
}

function median(samples: readonly Sample[]): Sample {
  const sorted = samples.toSorted((a, b) => a.seconds - b.seconds);
  return sorted[sorted.length >> 1] as Sample;
}

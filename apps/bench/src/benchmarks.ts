/** What is compared with what. The rounds are enough to make start-up a small part of a run. */
import { assembling, linking, tools } from "./building.ts";
import { checking } from "./checking.ts";
import type { Contender } from "./contender.ts";
import { emulated, native, simulated, type Workload } from "./running.ts";
import { idleNode, starting } from "./starting.ts";

export interface Benchmark {
  readonly ours: readonly Contender[];
  readonly peers: readonly Contender[];
  /** An implementation that only checks the others' result. It is too slow to time, so it runs once, with one round. */
  readonly oracle?: Contender;
  /** Multiplies the number of runs, for a benchmark whose times are noisy. */
  readonly repeats?: number;
}

/** Gives the size of a job at the scale that was asked for. */
export type Scale = (size: number) => number;

/** Two arrays of this many words fit a second-level cache. */
const inCache = 1 << 14;

function kernel(name: string, COUNT: number, ROUNDS: number): Workload {
  return { files: ["driver", name], symbols: { COUNT, ROUNDS } };
}

function scalar(name: string, ROUNDS: number): Workload {
  return { files: [`scalar/${name}`], symbols: { ROUNDS } };
}

function againstNative(workload: Workload): Benchmark {
  const unvectorised = native(workload, "-O2", "-fno-tree-vectorize");
  return {
    ours: [simulated(workload)],
    peers: [
      { ...unvectorised, name: "gcc -O2, scalar" },
      native(workload, "-O3"),
    ],
  };
}

function againstQemu(workload: Workload): Benchmark {
  return { ours: [simulated(workload)], peers: [emulated(workload)] };
}

function gemm(rounds: number): Benchmark {
  const workload = (ROUNDS: number): Workload => ({
    files: ["gemm-driver", "gemm"],
    symbols: { COUNT: 512, ROUNDS },
  });
  return {
    ours: [simulated(workload(rounds))],
    peers: ["-O2", "-O3"].map((level) => native(workload(rounds), level)),
    oracle: simulated(workload(1), "--engine=reference"),
  };
}

function sanitized(workload: Workload): Benchmark {
  return {
    ours: [simulated(workload, "--sanitize")],
    peers: [simulated(workload)],
  };
}

export const benchmarks: Record<string, (scale: Scale) => Benchmark> = {
  start: () => ({ ours: [starting], peers: [idleNode], repeats: 5 }),
  assemble: (scale) => ({
    ours: [assembling(tools.as, scale(1000))],
    peers: [tools.gnuAs, tools.llvmMc].map((tool) =>
      assembling(tool, scale(1000)),
    ),
  }),
  link: (scale) => ({
    ours: [tools.ld, tools.uncheckedLd].map((tool) =>
      linking(tool, scale(1000)),
    ),
    peers: [tools.gnuLd, tools.lld].map((tool) => linking(tool, scale(1000))),
    repeats: 3,
  }),
  check: (scale) => ({
    ours: [checking(scale(100_000))],
    peers: [checking(scale(10_000))],
  }),

  calls: (scale) => againstQemu(scalar("calls", scale(1800))),
  dispatch: (scale) => againstQemu(scalar("dispatch", scale(20_000))),
  scatter: (scale) => againstQemu(scalar("scatter", scale(80))),
  sort: (scale) => againstQemu(scalar("sort", scale(2500))),

  int32: (scale) => againstNative(kernel("int32", inCache, scale(500_000))),
  unfused: (scale) => againstNative(kernel("unfused", inCache, scale(500_000))),
  fused: (scale) => againstQemu(kernel("fused", inCache, scale(20_000))),
  gemm: (scale) => gemm(scale(300)),
  sanitizer: (scale) => sanitized(kernel("rows", 1 << 20, scale(500))),
};

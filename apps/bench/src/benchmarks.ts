/** What is compared with what. The rounds are enough to make start-up a small part of a run. */
import { assembling, linking, tools } from "./building.ts";
import { checking } from "./checking.ts";
import type { Contender } from "./contender.ts";
import { converting, convertingNatively, type Format } from "./converting.ts";
import { emulated, native, simulated, type Workload } from "./running.ts";
import { idleNode, starting } from "./starting.ts";

export interface Benchmark {
  readonly ours: readonly Contender[];
  readonly peers: readonly Contender[];
  /** An implementation that only checks the others' result. It is too slow to time, so it runs once, with one round. */
  readonly oracle?: Contender;
  /** If the results are lists of numbers that need not be equal: how far they may differ, as a part of the greatest. */
  readonly tolerance?: number;
  /** Multiplies the number of runs, for a benchmark whose times are noisy. */
  readonly repeats?: number;
}

/** Gives the size of a job at the scale that was asked for. */
export type Scale = (size: number) => number;

type Benchmarks = Record<string, (scale: Scale) => Benchmark>;

/** For each kernel, the rounds that take its C twin about 0.4 s. */
const kernels = {
  "rms-norm": 3000,
  "layer-norm": 2400,
  swiglu: 1500,
  gelu: 800,
  softmax: 1500,
  rotary: 5000,
  embedding: 6000,
  codebook: 16_000,
  blur: 5000,
  "dot-int8": 50_000,
  points: 12_000,
  argmax: 13_000,
  quantise: 5000,
  convolution: 2200,
  pooling: 35_000,
  scan: 15_000,
  histogram: 16_000,
  collatz: 130,
  launches: 15_000,
  tiles: 17_000,
};

/** Their twins round differently: they have libm's `expf`, or no fused multiply-add. */
const inexactKernels = [
  "layer-norm",
  "swiglu",
  "gelu",
  "softmax",
  "convolution",
];

/** For each scalar program, the rounds that take QEMU a second or two. */
const scalarPrograms = {
  calls: 1800,
  dispatch: 20_000,
  scatter: 80,
  sort: 2500,
  arrays: 60_000,
  gravity: 3000,
  text: 10_000,
  lists: 20_000,
};

/** A side that runs a kernel for `rounds` in steady state, after a tenth as many that are not counted. */
function steady(
  name: string,
  rounds: number,
  side: (workload: Workload) => Contender,
): Contender {
  const sideFor = (ROUNDS: number): Contender =>
    side({ files: [`kernels/${name}`], symbols: { ROUNDS } });
  const few = Math.ceil(rounds / 10);
  return { ...sideFor(few + rounds), baseline: sideFor(few) };
}

function againstNative(name: string, rounds: number): Benchmark {
  return {
    ours: [steady(name, rounds, simulated)],
    peers: [steady(name, rounds, (kernel) => native(kernel, "-O2", "-mf16c"))],
    // One element of a round is 15 millionths of a kernel's checksum.
    tolerance: inexactKernels.includes(name) ? 1e-6 : undefined,
  };
}

function instrumented(name: string, rounds: number): Benchmark {
  return {
    ours: ["--stats", "--profile", "--sanitize"].map((flag) =>
      steady(name, rounds, (kernel) => simulated(kernel, flag)),
    ),
    peers: [steady(name, rounds, simulated)],
  };
}

function againstQemu(name: string, ROUNDS: number): Benchmark {
  const workload = { files: [`scalar/${name}`], symbols: { ROUNDS } };
  return { ours: [simulated(workload)], peers: [emulated(workload)] };
}

function againstInterpreter(
  name: string,
  STEPS: number,
  ROUNDS: number,
): Benchmark {
  const workload = {
    files: ["translation/driver", `translation/${name}`],
    symbols: { STEPS, ROUNDS },
  };
  return {
    ours: [simulated(workload)],
    peers: [simulated(workload, "--engine=reference")],
  };
}

function conversion(from: Format, to: Format, count: number): Benchmark {
  const job = { from, to, count };
  return { ours: [converting(job)], peers: [convertingNatively(job)] };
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

/** A benchmark `group/name` for each name in a table of rounds. */
function group(
  prefix: string,
  table: Record<string, number>,
  benchmark: (name: string, rounds: number) => Benchmark,
): Benchmarks {
  return Object.fromEntries(
    Object.entries(table).map(([name, rounds]) => [
      `${prefix}/${name}`,
      (scale: Scale) => benchmark(name, scale(rounds)),
    ]),
  );
}

export const benchmarks: Benchmarks = {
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

  ...group("scalar", scalarPrograms, againstQemu),
  ...group("kernels", kernels, againstNative),
  ...group("instrumented", kernels, (name, rounds) =>
    instrumented(name, Math.ceil(rounds / 2)),
  ),
  gemm: (scale) => gemm(scale(300)),

  "translation/huge-block": (scale) =>
    againstInterpreter("huge-block", scale(3000), 500),
  "translation/cool-blocks": (scale) =>
    againstInterpreter("many-blocks", scale(5000), 50),
  "translation/lukewarm-blocks": (scale) =>
    againstInterpreter("many-blocks", scale(5000), 500),

  "conversion/load-bf16": (scale) => conversion("fp32", "bf16", scale(1 << 24)),
  "conversion/load-fp16": (scale) => conversion("fp32", "fp16", scale(1 << 24)),
  "conversion/save-bf16": (scale) => conversion("bf16", "fp32", scale(1 << 24)),
};

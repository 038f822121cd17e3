/** What is compared with what. The rounds are enough to make start-up a small part of a run. */
import {
  type Contender,
  linx,
  native,
  nativeScalar,
  qemu,
  type Workload,
} from "./contenders.ts";
import { scaling } from "./scaling.ts";

export interface Benchmark {
  readonly name: string;
  readonly workload: Workload;
  readonly ours: Contender;
  readonly peer: Contender;
  /** Too slow to time, it runs one round, and must print the same checksum. So all rounds must give one result. */
  readonly witness?: Contender;
}

/** Two arrays of this many words fit a second-level cache. */
const inCache = 1 << 14;
const million = 1 << 20;

/** `scale` multiplies the rounds. */
export function benchmarks(scale: number): Benchmark[] {
  const repeated = (
    kernel: string,
    COUNT: number,
    rounds: number,
  ): Workload => ({
    driver: "driver",
    kernel,
    symbols: { COUNT, ROUNDS: Math.ceil(rounds * scale) },
  });
  const gemm = { ...repeated("gemm", 512, 300), driver: "gemm-driver" };

  // biome-ignore format: a table
  return [
    { name: "int32",     workload: repeated("int32", inCache, 500_000),   ours: linx(),             peer: nativeScalar },
    { name: "unfused",   workload: repeated("unfused", inCache, 500_000), ours: linx(),             peer: nativeScalar },
    { name: "fused",     workload: repeated("fused", inCache, 50_000),    ours: linx(),             peer: qemu },
    { name: "gemm",      workload: gemm,                                  ours: linx(),             peer: native("-O2"), witness: linx("--engine=reference") },
    { name: "gemm-O3",   workload: gemm,                                  ours: linx(),             peer: native("-O3") },
    { name: "sanitizer", workload: repeated("rows", million, 1),          ours: linx("--sanitize"), peer: linx() },
    scaling(scale),
  ];
}

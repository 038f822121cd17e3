/** Times the built `linx` command against its peers, and prints a Markdown table. */
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type Benchmark, benchmarks } from "./benchmarks.ts";
import { compare } from "./compare.ts";
import { isInstalled, measuresMemory, type Sample } from "./processes.ts";

function main(): void {
  const { chosen, runs } = readArguments();

  console.log(`${cpus()[0]?.model}, Node ${process.version}`);
  console.log(`Whole processes, start-up included; medians of ${runs} runs.`);
  console.log("The ratio is our time over the peer's, so lower is better.");
  if (!measuresMemory) console.log("No peak memory: GNU time is missing.");

  console.log();
  printRow(["Benchmark", "Iterations", "Ours", "Peer", "Its run", "Ratio"]);
  printRow(widths.map((width) => "-".repeat(width)));
  for (const benchmark of chosen) printRow(rowOf(benchmark, runs));
}

function readArguments(): { chosen: Benchmark[]; runs: number } {
  const { values, positionals: names } = parseArgs({
    allowPositionals: true,
    options: {
      runs: { type: "string", default: "5" },
      scale: { type: "string", default: "1" },
    },
  });
  const runs = Number(values.runs);
  const scale = Number(values.scale);
  const all = benchmarks(scale);
  const known = all.map(({ name }) => name);

  const isValid =
    Number.isInteger(runs) &&
    runs > 0 &&
    scale > 0 &&
    names.every((name) => known.includes(name));
  if (!isValid) {
    throw new Error(
      `usage: npm run bench -- [--runs N] [--scale FACTOR] [${known.join("|")}]...`,
    );
  }

  const isNamed = ({ name }: Benchmark): boolean => names.includes(name);
  return { chosen: names.length > 0 ? all.filter(isNamed) : all, runs };
}

function rowOf(benchmark: Benchmark, runs: number): string[] {
  const { name, workload, peer } = benchmark;
  const size = `${workload.symbols.COUNT} x ${workload.symbols.ROUNDS}`;

  const missing = peer.needs.filter((program) => !isInstalled(program));
  if (missing.length > 0) {
    return [name, size, "skipped", `needs ${missing.join(" and ")}`];
  }

  const folder = mkdtempSync(join(tmpdir(), "linx-bench-"));
  try {
    const { ours, peer: theirs } = compare(benchmark, runs, folder);
    const ratio = (ours.seconds / theirs.seconds).toPrecision(3);
    return [name, size, costOf(ours), peer.name, costOf(theirs), ratio];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function costOf({ seconds, megabytes }: Sample): string {
  const time = `${seconds.toFixed(2)} s`;
  return megabytes ? `${time}, ${megabytes.toFixed(0)} MB` : time;
}

const widths = [9, 14, 15, 12, 15, 6];

function printRow(cells: readonly string[]): void {
  const padded = widths.map((width, at) => (cells[at] ?? "").padEnd(width));
  console.log(`| ${padded.join(" | ")} |`);
}

try {
  main();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}

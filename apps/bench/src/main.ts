/** Times the built `linx` command against its peers, and prints a Markdown table. */
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { type Benchmark, benchmarks } from "./benchmarks.ts";
import { measuresUsage } from "./processes.ts";
import { againstPeers, againstTenth, type Row } from "./rows.ts";

interface Request {
  readonly names: readonly string[];
  readonly runs: number;
  /** Multiplies the size of each job. */
  readonly scale: number;
  /** Whether the other side is our own, on a tenth of the job. */
  readonly growth: boolean;
}

function main(): void {
  const { names, runs, scale, growth } = readArguments();

  console.log(`${cpus()[0]?.model}, Node ${process.version}`);
  console.log(
    `Whole processes, start-up included; medians of ${runs} runs or more.`,
  );
  console.log(
    "The ratio is our wall time over the peer's, so lower is better.",
  );
  if (!measuresUsage)
    console.log("No CPU time or peak memory: GNU time is missing.");

  console.log();
  printRow(["Benchmark", "Ours", "Takes", "Peer", "Takes", "Ratio"]);
  printRow(widths.map((width) => "-".repeat(width)));

  for (const [name, benchmark] of Object.entries(benchmarks)) {
    if (names.length > 0 && !names.includes(name)) continue;

    const at = (factor: number): Benchmark =>
      benchmark((size) => Math.ceil(size * factor));
    const rows = growth
      ? againstTenth(at(scale), at(scale / 10), runs)
      : againstPeers(at(scale), runs);
    for (const row of rows) printRow([name, ...row]);
  }
}

function readArguments(): Request {
  const { values, positionals: names } = parseArgs({
    allowPositionals: true,
    options: {
      runs: { type: "string", default: "3" },
      scale: { type: "string", default: "1" },
      growth: { type: "boolean", default: false },
    },
  });
  const runs = Number(values.runs);
  const scale = Number(values.scale);
  const known = Object.keys(benchmarks);

  const isValid =
    Number.isInteger(runs) &&
    runs > 0 &&
    scale > 0 &&
    names.every((name) => known.includes(name));
  if (!isValid) {
    throw new Error(
      `usage: npm run bench -- [--runs N] [--scale FACTOR] [--growth] [${known.join("|")}]...`,
    );
  }
  return { names, runs, scale, growth: values.growth };
}

const widths = [9, 19, 27, 15, 27, 6];

function printRow(cells: Row): void {
  const padded = widths.map((width, at) => (cells[at] ?? "").padEnd(width));
  console.log(`| ${padded.join(" | ")} |`);
}

try {
  main();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}

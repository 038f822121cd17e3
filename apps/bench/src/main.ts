/** Times the built `linx` command against its peers, and prints a Markdown table. */
import { mkdtempSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type Benchmark, benchmarks, type Scale } from "./benchmarks.ts";
import { isInstalled, measuresUsage } from "./processes.ts";
import { Report } from "./report.ts";
import { againstPeers, againstTenth } from "./rows.ts";

interface Request {
  readonly names: readonly string[];
  readonly runs: number;
  /** Multiplies the size of each job. */
  readonly scale: number;
  /** Whether the other side is our own, on a tenth of the job. */
  readonly growth: boolean;
  /** Whether to print each command instead of timing it. */
  readonly commands: boolean;
}

function main(): void {
  const { names, runs, scale, growth, commands } = readArguments();
  const scaled = (name: string, factor: number): Benchmark =>
    (benchmarks[name] as (scale: Scale) => Benchmark)((size) =>
      Math.ceil(size * factor),
    );

  if (commands) {
    for (const name of names) printCommands(name, scaled(name, scale));
    return;
  }

  console.log(`${cpus()[0]?.model}, Node ${process.version}`);
  console.log(
    `Medians of ${runs} runs or more. A ratio is our time over the peer's, so lower is better.`,
  );
  if (!growth)
    console.log(
      "Lane kernels are timed in steady state, and all else as whole processes.",
    );
  if (!measuresUsage)
    console.log("No CPU time or peak memory: GNU time is missing.");

  const report = new Report();
  for (const name of names) {
    const rows = growth
      ? againstTenth(scaled(name, scale), scaled(name, scale / 10), runs)
      : againstPeers(scaled(name, scale), runs);
    for (const row of rows) report.add(name, row);
  }
  report.summarise();
}

/** Builds each side in a folder that stays, and prints the command that would be timed. */
function printCommands(name: string, { ours, peers }: Benchmark): void {
  for (const side of [...ours, ...peers]) {
    if (!side.needs.every(isInstalled)) continue;
    const folder = mkdtempSync(join(tmpdir(), "linx-bench-"));
    const { command } = side.prepare(folder);
    console.log(
      `# ${name}: ${side.name}\n(cd ${folder} && ${command.join(" ")})`,
    );
  }
}

function readArguments(): Request {
  const { values, positionals: words } = parseArgs({
    allowPositionals: true,
    options: {
      runs: { type: "string", default: "3" },
      scale: { type: "string", default: "1" },
      growth: { type: "boolean", default: false },
      commands: { type: "boolean", default: false },
    },
  });
  const runs = Number(values.runs);
  const scale = Number(values.scale);
  const known = Object.keys(benchmarks);

  const isValid =
    Number.isInteger(runs) &&
    runs > 0 &&
    scale > 0 &&
    words.every((word) => known.some((name) => selects(word, name)));
  if (!isValid) {
    throw new Error(
      `usage: npm run bench -- [--runs N] [--scale FACTOR] [--growth] [--commands] [GROUP|NAME|GROUP/NAME]...\n${known.join(" ")}`,
    );
  }

  const names = known.filter(
    (name) => words.length === 0 || words.some((word) => selects(word, name)),
  );
  return { ...values, names, runs, scale };
}

/** A word is a benchmark's whole name, its group, or its name within any group. */
function selects(word: string, name: string): boolean {
  return name === word || name.split("/").includes(word);
}

try {
  main();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}

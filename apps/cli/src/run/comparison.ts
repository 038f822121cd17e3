/** What `linx compare` does. */
import { aligned, numberText, percentText } from "@linx/diagnostics";
import type { Cycles } from "@linx/toolchain";
import { FileError, readJson } from "../host/files.ts";
import { reporting } from "../host/reports.ts";
import { statuses } from "../host/statuses.ts";
import { Reporter, write } from "../host/terminal.ts";

/** The model's errors are about this large. */
const tooClose = 0.1;

interface Run extends Cycles {
  readonly path: string;
}

export function compareFiles(first: string, second: string): number {
  return reporting(new Reporter(), statuses.badInput, () => {
    const runs = [readRun(first), readRun(second)] as const;
    const lines = [...table(runs), "", verdict(...runs), ...caveats(...runs)];
    write("stdout", `${lines.join("\n")}\n`);
    return statuses.success;
  });
}

function readRun(path: string): Run {
  const help = `write it with \`linx run --cycles --format json ... 2> ${path}\``;
  const { cycles, diagnostics } = Object(readJson(path, help));
  if (!isCycles(cycles))
    throw new FileError(`${path} has no estimate of cycles`, { help });

  // A run that broke off would look fast.
  const error = [diagnostics].flat().find((each) => each?.severity === "error");
  if (error) throw new FileError(`the run of ${path} failed: ${error.message}`);
  return { ...cycles, path };
}

function isCycles(value: unknown): value is Cycles {
  const { total, lowerBound, units, uncalibrated, machine } = Object(value);
  return (
    [total, lowerBound].every(Number.isFinite) &&
    [units, uncalibrated].every(Array.isArray) &&
    units.every((row: unknown) => Number.isFinite(Object(row).work)) &&
    machine === Object(machine)
  );
}

function table(runs: readonly [Run, Run]): string[] {
  const row = (name: string, figureOf: (run: Run) => number): string[] => {
    const [a = 0, b = 0] = runs.map(figureOf);
    const change = a > 0 ? `${b > a ? "+" : ""}${percentText(b / a - 1)}` : "";
    return [name, numberText(a), numberText(b), change];
  };
  const units = runs
    .flatMap(({ units }) => units)
    .filter(({ work }) => work > 0);
  const workOf =
    (unit: string) =>
    (run: Run): number =>
      run.units.find((each) => each.unit === unit)?.work ?? 0;

  return aligned(
    [
      ["", ...runs.map(({ path }) => path), "change"],
      row("estimated cycles", ({ total }) => total),
      row("lower bound", ({ lowerBound }) => lowerBound),
      ["bound by", ...runs.map(({ boundBy }) => String(boundBy))],
      ...[...new Set(units.map(({ unit }) => unit))].map((unit) =>
        row(`${unit} work`, workOf(unit)),
      ),
    ],
    1,
  ).map((line) => line.trimEnd());
}

function verdict(first: Run, second: Run): string {
  const [fast, slow] =
    first.total <= second.total ? [first, second] : [second, first];
  if (slow.total === fast.total || slow.total < (1 + tooClose) * fast.total)
    return `These are too close to tell: the estimates differ by less than ${100 * tooClose}%.`;

  const ratio = (slow.total / fast.total).toFixed(2);
  return `${fast.path} is faster: by the estimate, ${ratio} times as fast as ${slow.path}.`;
}

function caveats(first: Run, second: Run): string[] {
  const differing = Object.entries(first.machine)
    .map(([name, value]) => [name, value, Reflect.get(second.machine, name)])
    .filter(([, a, b]) => a !== b)
    .map(([name, a, b]) => `The machines differ in ${name}: ${a} and ${b}.`);
  const uncalibrated = new Set([...first.uncalibrated, ...second.uncalibrated]);
  if (uncalibrated.size === 0) return differing;
  return [
    ...differing,
    `The model is uncalibrated for: ${[...uncalibrated].join(", ")}.`,
  ];
}

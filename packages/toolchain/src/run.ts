import { type Diagnostic, hasErrors } from "@linx/diagnostics";
import { maxLanes } from "@linx/isa";
import {
  isSchedule,
  type Profile,
  type Stats,
  startSession,
} from "@linx/simulator";
import { type Finding, toDiagnostic } from "@linx/validator";
import { type Build, checkExecutable, linkProgram } from "./build.ts";
import { exportFunction, planCall } from "./call.ts";
import { environmentOf, environmentProblems } from "./environment.ts";
import { fileError, readInputs } from "./inputs.ts";
import type { RunOptions } from "./options.ts";
import { read, type SavedTensor, verify } from "./readings.ts";
import { Refusals } from "./refusals.ts";
import { planTransfers } from "./transfers.ts";
import { watchToEnd } from "./watch.ts";

export interface RunResult {
  /** `error` means that the program could not be built or started, and `stopped` that `onProgress` ended it. */
  readonly ending: "exit" | "trap" | "limit" | "stopped" | "error";
  /** The program's exit status, if it exited. It is 0 when the function of `call` returns. */
  readonly status?: number;
  /** What that function left in a0, as a signed number. */
  readonly returned?: bigint;
  /** The symbols of `save`, if the program exited. */
  readonly saved: Readonly<Record<string, SavedTensor>>;
  readonly stdout: string;
  readonly stderr: string;
  /** Mismatches and the sanitizer's reports are errors among these. A trap or a limit is the last. */
  readonly diagnostics: readonly Diagnostic[];
  /** How many were committed. */
  readonly blocks: number;
  readonly instructions: number;
  /** If they were asked for, and the program was started. */
  readonly stats?: Stats;
  readonly profile?: Profile;
}

/** Builds what is not built yet, checks it, and runs it to its end. */
export function run(options: RunOptions): RunResult {
  return runTuned(options, {});
}

/** Tests have the fast engine translate every block, and not just the hot ones. */
export function runTuned(
  options: RunOptions,
  tuning: { readonly hotAfter?: number },
): RunResult {
  const diagnostics: Diagnostic[] = [];
  const report = (found: readonly Diagnostic[]): void => {
    for (const diagnostic of found) {
      diagnostics.push(diagnostic);
      options.onDiagnostic?.(diagnostic);
    }
  };
  const failure: RunResult = {
    ending: "error",
    saved: {},
    stdout: "",
    stderr: "",
    diagnostics,
    blocks: 0,
    instructions: 0,
  };

  const { program, diagnostics: built } = build(options);
  report(built);
  if (!program) return failure;

  const { executable, code } = program;
  const refusals = new Refusals();
  const transfers = planTransfers(executable, options, refusals);
  const call = planCall(executable, options, refusals);
  report(refusals.diagnostics);
  if (hasErrors(diagnostics)) return failure;

  const streams = { stdout: new TextCollector(), stderr: new TextCollector() };
  const onOutput =
    options.onOutput ?? ((stream, bytes) => streams[stream].add(bytes));
  const name = options.files[0]?.name ?? "";
  const reportFinding = (finding: Finding<string>): void =>
    report([toDiagnostic(finding, "error", code.locate)]);
  const warn = (finding: Finding<string>): void =>
    report([
      toDiagnostic(finding, options.strict ? "error" : "warning", code.locate),
    ]);
  const { sanitize, sanitizeScalarOverlap: scalarOverlap, allow } = options;
  const session = startSession(executable, code.image, {
    output: (stream, bytes) =>
      onOutput(stream === 1 ? "stdout" : "stderr", bytes),
    arguments: [name, ...(options.arguments ?? []).map(String)],
    environment: environmentOf(options, warn),
    call,
    bareMetal: options.bareMetal,
    patches: transfers.patches,
    engine: options.engine,
    lanes: options.lanes,
    schedule: options.schedule,
    sanitizer:
      sanitize || scalarOverlap
        ? { report: reportFinding, allow, scalarOverlap }
        : undefined,
    maxBlocks: options.maxBlocks,
    policy: options,
    ...tuning,
  });
  if ("error" in session) {
    report([fileError("input", session.error, name)]);
    return failure;
  }

  const { machine } = session;
  const { ending, diagnostic, counts } = watchToEnd(session, code, options);
  const result: RunResult = {
    ending: ending.kind,
    status: undefined,
    saved: {},
    stdout: streams.stdout.text,
    stderr: streams.stderr.text,
    diagnostics,
    blocks: machine.blocks,
    instructions: machine.instructions,
    ...counts,
  };
  if (diagnostic) report([diagnostic]);
  if (ending.kind !== "exit") return result;

  const { rtol = 0, atol = 0 } = options;
  for (const expectation of transfers.expectations)
    report(verify(machine.memory, expectation, { rtol, atol }));

  const saved = Object.fromEntries(
    transfers.saves.map((save) => [
      save.symbol.name,
      read(machine.memory, save),
    ]),
  );
  return { ...result, status: ending.status, returned: ending.returned, saved };
}

function problemsOf(options: RunOptions): string[] {
  const {
    lanes = maxLanes,
    engine = "fast",
    schedule = "forward",
    traceLevel = "block",
    maxBlocks = 0,
    rtol = 0,
    atol = 0,
  } = options;
  return [
    !Number.isInteger(Math.log2(lanes)) || lanes < 1 || lanes > maxLanes
      ? `the number of lanes is a power of two up to ${maxLanes}, not ${lanes}`
      : [],
    engine !== "fast" && engine !== "reference"
      ? `there is no engine \`${engine}\``
      : [],
    !isSchedule(schedule)
      ? `a schedule is \`forward\`, \`reverse\` or \`random:SEED\` with a seed of up to 9 digits, not \`${schedule}\``
      : [],
    traceLevel !== "block" && traceLevel !== "instruction"
      ? `a trace is by \`block\` or by \`instruction\`, not by \`${traceLevel}\``
      : [],
    Math.floor(maxBlocks) !== maxBlocks || maxBlocks < 0
      ? `a limit of ${maxBlocks} blocks is no count`
      : [],
    [rtol, atol]
      .filter((tolerance) => !Number.isFinite(tolerance) || tolerance < 0)
      .map((wrong) => `a tolerance is a finite number from 0 up, not ${wrong}`),
    options.call !== undefined && options.entry !== undefined
      ? "a run starts at an entry point or calls a function, not both"
      : [],
    environmentProblems(options),
  ].flat();
}

function build(options: RunOptions): Build {
  const problems = problemsOf(options);
  if (problems.length > 0)
    return {
      diagnostics: problems.map((message) => fileError("option", message)),
    };

  const inputs = readInputs(options.files, options);
  const [executable] = inputs.executables;
  if (!executable || options.files.length > 1) {
    const { call: entry } = options;
    if (entry === undefined) return linkProgram(inputs, options);

    const objects = exportFunction(inputs.objects, entry);
    return linkProgram({ ...inputs, objects }, { ...options, entry });
  }
  if (options.entry === undefined && !options.scripts?.length)
    return checkExecutable(executable, options);

  const message = "an executable already has its entry point and its layout";
  return { diagnostics: [fileError("option", message, executable.name)] };
}

/** A character may be split between two writes. */
class TextCollector {
  text = "";
  readonly #decoder = new TextDecoder();

  add(bytes: Uint8Array): void {
    this.text += this.#decoder.decode(bytes, { stream: true });
  }
}

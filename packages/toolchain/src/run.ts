import type { Finding } from "@linx/blocks";
import type { Diagnostic, DiagnosticCode } from "@linx/diagnostics";
import type { FileSystem, Profile, Stats } from "@linx/simulator";
import type { Cycles } from "@linx/timing";
import { toDiagnostic } from "@linx/validator";
import { accept, runSchema } from "./accepted-options.ts";
import type { RunOptions } from "./options.ts";
import { runToEnd } from "./run/observe.ts";
import { prepare } from "./run/preparation.ts";
import { checkWritten, read, type SavedTensor, verify } from "./run/results.ts";

export interface RunResult {
  /** `error` means that the program could not be built or started, and `stopped` that `onProgress` ended it. */
  readonly ending: "exit" | "trap" | "limit" | "stopped" | "error";
  /** The program's exit status, if it exited. It is 0 when the function of `call` returns. */
  readonly status?: number;
  /** What that function left in a0, as a signed number. */
  readonly returned?: bigint;
  /** The places of `save`, if the program exited. */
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
  readonly cycles?: Cycles;
}

/** Builds what is not built yet, checks it, and runs it to its end. */
export function run(options: RunOptions): RunResult {
  return runTuned(options, {});
}

/** Internal options, for the command and the tests. */
export interface Tuning {
  /** Tests have the fast engine translate every block, and not just the hot ones. */
  readonly hotAfter?: number;
  /** The command's `--dir`. */
  readonly fileSystem?: FileSystem;
}

export function runTuned(
  given: RunOptions,
  { fileSystem, ...tuning }: Tuning,
): RunResult {
  const { options, diagnostics: optionErrors } = accept(given, runSchema);
  const diagnostics: Diagnostic[] = [];
  const report = (found: readonly Diagnostic[]): void => {
    for (const diagnostic of found) {
      diagnostics.push(diagnostic);
      // It may be the very option that is wrong.
      if (typeof options.onDiagnostic === "function")
        options.onDiagnostic(diagnostic);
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

  report(optionErrors);
  if (optionErrors.length > 0) return failure;

  const prepared = prepare(options, report);
  if (!prepared) return failure;

  const { code, transfers } = prepared;
  const streams = { stdout: new TextCollector(), stderr: new TextCollector() };
  const onOutput =
    options.onOutput ?? ((stream, bytes) => streams[stream].add(bytes));
  const reportFinding = (finding: Finding<DiagnosticCode>): void =>
    report([toDiagnostic(finding, "error", code.locate)]);
  const { sanitizeScalarOverlap: scalarOverlap, allow } = options;
  const { sanitize = transfers.expectations.length > 0 } = options;
  const session = prepared.start({
    ...prepared.hostOf(onOutput, fileSystem),
    sanitizer:
      sanitize || scalarOverlap
        ? { report: reportFinding, allow, scalarOverlap }
        : undefined,
    ...tuning,
  });
  if (!session) return failure;

  const { machine } = session;
  const { ending, diagnostic, counts } = runToEnd(session, code, options);
  const result: RunResult = {
    ...failure,
    ending: ending.kind,
    status: undefined,
    stdout: streams.stdout.text,
    stderr: streams.stderr.text,
    blocks: machine.blocks,
    instructions: machine.instructions,
    ...counts,
  };
  if (diagnostic) report([diagnostic]);
  if (ending.kind !== "exit") return result;

  if (!allow?.includes("unwritten")) {
    const results = [...transfers.saves, ...transfers.expectations];
    const byName = new Map(results.map((each) => [each.place.name, each]));
    for (const each of byName.values()) report(checkWritten(session, each));
  }

  const { rtol = 0, atol = 0 } = options;
  for (const expectation of transfers.expectations)
    report(verify(machine.memory, expectation, { rtol, atol }));

  const saved = Object.fromEntries(
    transfers.saves.map((save) => [
      save.place.name,
      read(machine.memory, save),
    ]),
  );
  return { ...result, status: ending.status, returned: ending.returned, saved };
}

/** A character may be split between two writes. */
class TextCollector {
  text = "";
  readonly #decoder = new TextDecoder();

  add(bytes: Uint8Array): void {
    this.text += this.#decoder.decode(bytes, { stream: true });
  }
}

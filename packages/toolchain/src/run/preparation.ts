/** Builds a program and plans its loading, for both `run` and `debug`. */

import type { Finding } from "@linx/blocks";
import {
  type Diagnostic,
  type DiagnosticCode,
  hasErrors,
} from "@linx/diagnostics";
import type { Executable } from "@linx/elf";
import {
  type FileSystem,
  loadRefusal,
  type ProcessHost,
  type Session,
  type SimulateOptions,
  startSession,
} from "@linx/simulator";
import { DataError } from "@linx/tensors";
import { machineErrors } from "@linx/timing";
import { toDiagnostic } from "@linx/validator";
import { type Build, checkExecutable, linkProgram } from "../build/build.ts";
import { readInputs } from "../build/inputs.ts";
import type { LocatedImage } from "../build/located-image.ts";
import { fileError } from "../file-error.ts";
import type { RunOptions } from "../options.ts";
import { allocateArrays } from "./arrays.ts";
import { planCall, withEntryAt } from "./call.ts";
import { OptionErrors, rangeErrors } from "./option-errors.ts";
import { MemoryPlaces } from "./places.ts";
import { readerOf } from "./standard-input.ts";
import { checkStartUp } from "./start-up.ts";
import { planTransfers, type Transfers } from "./transfers.ts";

export interface Prepared {
  readonly executable: Executable;
  readonly code: LocatedImage;
  readonly transfers: Transfers;
  /** For one run, which reads its input from the start. */
  hostOf(
    onOutput: NonNullable<RunOptions["onOutput"]>,
    fileSystem?: FileSystem,
  ): ProcessHost;
  /** Loads the program afresh, or reports why it cannot. */
  start(more: SimulateOptions): Session | undefined;
}

/** Gives nothing if it has reported an error. */
export function prepare(
  options: RunOptions,
  report: (diagnostics: readonly Diagnostic[]) => void,
): Prepared | undefined {
  const { program, diagnostics } = build(options);
  report(diagnostics);
  if (!program) return undefined;

  const errors = new OptionErrors();
  const { executable, arrays } = allocateArrays(
    program.executable,
    options,
    errors,
  );
  // Every use of an array that has no size would be another error.
  if (hasErrors(errors.diagnostics)) {
    report(errors.diagnostics);
    return undefined;
  }

  const code = program.code();
  const call = planCall(executable, options, errors);
  const name = options.files[0]?.name ?? "";
  const load = (more: SimulateOptions): ReturnType<typeof startSession> =>
    startSession(executable, code.image, {
      arguments: [name, ...(options.arguments ?? []).map(String)],
      call,
      bareMetal: options.bareMetal,
      engine: options.engine,
      lanes: options.lanes,
      schedule: options.schedule,
      maxBlocks: options.maxBlocks,
      lineBytes: options.machine?.lineBytes,
      policy: options,
      ...more,
    });

  const { memory } = options;
  const unseen = { output: () => {}, environment: { memory } };
  const places = new MemoryPlaces(executable, () => {
    const session = load(unseen);
    if ("error" in session) throw new DataError(session.error);
    return session.process;
  });
  const transfers = planTransfers(places, options, errors);
  const { patches, writes } = transfers;
  const startUnseen = (): Session | undefined => {
    const session = load({ ...unseen, patches, engine: "reference" });
    return "error" in session ? undefined : session;
  };
  if (options.call === undefined)
    checkStartUp(executable, writes, startUnseen, errors);
  report(errors.diagnostics);
  if (hasErrors(errors.diagnostics)) return undefined;

  const warn = (finding: Finding<DiagnosticCode>): void =>
    report([
      toDiagnostic(finding, options.strict ? "error" : "warning", code.locate),
    ]);
  const hostOf: Prepared["hostOf"] = (onOutput, fileSystem) => ({
    output: (stream, bytes) =>
      onOutput(stream === 1 ? "stdout" : "stderr", bytes),
    environment: { input: readerOf(options.stdin), memory, fileSystem, warn },
  });

  const start: Prepared["start"] = (more) => {
    const sanitizer = more.sanitizer && { ...more.sanitizer, arrays };
    const session = load({ patches, ...more, sanitizer });
    if (!("error" in session)) return session;

    report([fileError("input", session.error, name)]);
    return undefined;
  };
  return { executable, code, transfers, hostOf, start };
}

export function build(options: RunOptions): Build {
  const diagnostics = [
    ...Array.from(rangeErrors(options), (message) =>
      fileError("option", message),
    ),
    ...machineErrors(options.machine ?? {}).map(({ message, help }) =>
      fileError("option", message, undefined, help),
    ),
  ];
  if (diagnostics.length > 0) return { diagnostics };

  const inputs = readInputs(options.files, options);
  const [executable] = inputs.executables;
  if (!executable || options.files.length > 1) {
    if (options.call === undefined) return linkProgram(inputs, options);

    const { entry, objects } = withEntryAt(inputs.objects, options.call);
    return linkProgram({ ...inputs, objects }, { ...options, entry });
  }

  // Reported ahead of the validator's findings, which would hide the real reason that it cannot run.
  const refusal = loadRefusal(executable.executable);
  if (refusal) {
    const help = "`linx check` and `linx objdump` can still read it";
    return {
      diagnostics: [fileError("input", refusal, executable.name, help)],
    };
  }
  const dropped = linkingOption(options);
  if (!dropped) return checkExecutable(executable, options);

  const message = `an executable already has its ${dropped}`;
  const help = "give its sources or objects instead";
  return { diagnostics: [fileError("option", message, executable.name, help)] };
}

/** What the options would change in a program that was still to be built. */
function linkingOption({
  entry,
  scripts = [],
  symbols = {},
  wrap = [],
}: RunOptions): string | undefined {
  if (entry !== undefined || scripts.length > 0)
    return "entry point and its layout";
  if (wrap.length > 0) return `references, so \`${wrap[0]}\` cannot be wrapped`;
  const [name] = Object.keys(symbols);
  return name && `symbols, so \`${name}\` cannot be defined`;
}

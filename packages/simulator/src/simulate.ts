/** From an executable to a session, or straight to the end of its run. */
import type { Image } from "@linx/blocks";
import type { Executable } from "@linx/elf";
import { maxLanes } from "@linx/isa";
import {
  type Call,
  LoadError,
  load,
  type Patch,
  returnAddress,
} from "./linux/loader.ts";
import type { Environment, Output } from "./linux/process.ts";
import {
  Sanitizer,
  type SanitizerOptions,
} from "./observe/sanitizer/sanitizer.ts";
import { type Ending, Session, type SessionOptions } from "./session.ts";
import type { Machine } from "./state/machine.ts";
import type { Schedule } from "./state/schedule.ts";

export interface SimulateOptions extends SessionOptions {
  readonly output: Output;
  readonly environment?: Environment;
  /** `argv`, the program's name included. */
  readonly arguments?: readonly string[];
  /** The run ends when this function returns. */
  readonly call?: Call;
  /** Starts in ACR0 with no arguments, as a program that defines `__end_init_stack` always does. */
  readonly bareMetal?: boolean;
  readonly patches?: readonly Patch[];
  readonly lanes?: number;
  readonly schedule?: Schedule;
  readonly sanitizer?: SanitizerOptions;
}

/** Why the program could not be started. */
interface NotStarted {
  readonly error: string;
}

/** So that a small limit on blocks still lets an ordinary body run to its end. */
const minGroupLimit = 1_000_000;

/** Loads the program, and runs none of it. */
export function startSession(
  executable: Executable,
  image: Image,
  options: SimulateOptions,
): Session | NotStarted {
  const { call, sanitizer, maxBlocks = Infinity } = options;
  try {
    const machine = load(executable, image, {
      ...options,
      arguments: options.arguments ?? [],
      patches: options.patches ?? [],
      lanes: options.lanes ?? maxLanes,
      schedule: options.schedule ?? "forward",
      groupLimit: Math.max(maxBlocks, minGroupLimit),
    });
    const end = call && returnAddress(machine.memory);
    const session = new Session(executable, machine, options, end);
    if (sanitizer) {
      const observer = new Sanitizer(machine, sanitizer);
      session.watch(observer, observer);
    }
    return session;
  } catch (error) {
    if (error instanceof LoadError) return { error: error.message };
    throw error;
  }
}

/** How the run ended, and the machine as it was then. */
export function simulate(
  executable: Executable,
  image: Image,
  options: SimulateOptions,
): { readonly ending: Ending; readonly machine: Machine } | NotStarted {
  const session = startSession(executable, image, options);
  if ("error" in session) return session;
  return { ending: session.finish(), machine: session.machine };
}

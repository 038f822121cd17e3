/** From an executable to a session, or straight to the end of its run. */
import type { Image } from "@linx/blocks";
import type { Executable } from "@linx/elf";
import type { Ending } from "./execute/ending.ts";
import {
  LoadError,
  type LoadOptions,
  load,
  returnAddress,
} from "./linux/loader.ts";
import {
  Sanitizer,
  type SanitizerOptions,
} from "./observe/sanitizer/sanitizer.ts";
import { Session, type SessionOptions } from "./session.ts";
import type { Machine } from "./state/machine.ts";

export interface SimulateOptions extends LoadOptions, SessionOptions {
  readonly sanitizer?: SanitizerOptions;
}

/** Why the program could not be started. */
interface NotStarted {
  readonly error: string;
}

/** Loads the program, and runs none of it. */
export function startSession(
  executable: Executable,
  image: Image,
  options: SimulateOptions,
): Session | NotStarted {
  const { call, sanitizer } = options;
  try {
    const process = load(executable, image, options);
    const session = new Session(executable, process, {
      ...options,
      returnAddress: call && returnAddress(process.memory),
    });
    if (sanitizer) session.watch(new Sanitizer(session.machine, sanitizer));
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

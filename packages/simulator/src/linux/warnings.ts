import type { Machine } from "../state/machine.ts";
import type { Failure } from "./errors.ts";

/** Tells the user why the present call fails, if the program could not and nothing has yet. */
export function warnOnce(
  { process, barg }: Machine,
  { warning }: Failure,
): void {
  if (!warning || process.warned.has(warning.message)) return;

  process.warned.add(warning.message);
  process.environment.warn?.({ ...warning, marks: [[barg.instruction]] });
}

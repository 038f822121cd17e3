/** The errors in the options of a run: values out of range, and places or functions that cannot be used. */

import type { Diagnostic } from "@linx/diagnostics";
import { maxLanes } from "@linx/isa";
import { isSchedule, memorySizes } from "@linx/simulator";
import { DataError } from "@linx/tensors";
import { fileError } from "../file-error.ts";
import type { RunOptions } from "../options.ts";

/** Collects the errors of options such as `load` and `call`, so that all are reported together. */
export class OptionErrors {
  readonly diagnostics: Diagnostic[] = [];

  /** `[result]`, or `[]` after recording the action's `DataError`. */
  attempt<Result>(verb: string, name: string, action: () => Result): Result[] {
    try {
      return [action()];
    } catch (error) {
      if (!(error instanceof DataError)) throw error;

      const message = `cannot ${verb} \`${name}\`: ${error.message}`;
      this.diagnostics.push(
        fileError("option", message, undefined, error.help),
      );
      return [];
    }
  }
}

/** A message for each option of a run whose value is out of range. */
export function* rangeErrors({
  lanes = maxLanes,
  engine = "fast",
  schedule = "forward",
  traceLevel = "block",
  maxBlocks = 0,
  rtol = 0,
  atol = 0,
  memory = memorySizes.standard,
  call,
  entry,
  expect,
}: RunOptions): Generator<string> {
  if (!Number.isInteger(Math.log2(lanes)) || lanes < 1 || lanes > maxLanes)
    yield `the number of lanes is a power of two up to ${maxLanes}, not ${lanes}`;
  if (engine !== "fast" && engine !== "reference")
    yield `there is no engine \`${engine}\``;
  if (!isSchedule(schedule))
    yield `a schedule is \`forward\`, \`reverse\` or \`random:SEED\` with a seed of up to 9 digits, not \`${schedule}\``;
  if (traceLevel !== "block" && traceLevel !== "instruction")
    yield `a trace is by \`block\` or by \`instruction\`, not by \`${traceLevel}\``;
  if (Math.floor(maxBlocks) !== maxBlocks || maxBlocks < 0)
    yield `a limit of ${maxBlocks} blocks is no count`;
  for (const tolerance of [rtol, atol]) {
    if (!Number.isFinite(tolerance) || tolerance < 0)
      yield `a tolerance is a finite number from 0 up, not ${tolerance}`;
  }
  if (expect && Object.keys(expect).length === 0)
    yield "`expect` names no place, so it would check nothing";
  if (call !== undefined && entry !== undefined)
    yield "a run starts at an entry point or calls a function, not both";

  const { least, most } = memorySizes;
  if (!Number.isInteger(memory) || memory < least || memory > most)
    yield `a program has 16 MiB to 2 GiB of memory, not ${memory} bytes`;
}

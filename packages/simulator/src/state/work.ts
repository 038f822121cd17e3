/**
 * The work of a run. One block may do any amount, so a limit on blocks is a limit on work too.
 * The unit is an instruction, which in a body is run by a whole group. What a single instruction
 * may do without bound is charged on top, at rates that take about as long on the host.
 *
 * Both engines stop at the same place: before a block or a group, if no work is left.
 */
import type { Launch } from "./launch.ts";
import type { Machine } from "./machine.ts";

/** Far above what blocks do on average. */
const workPerBlock = 1000;
/** So that a small limit on blocks still lets an ordinary kernel run to its end. */
const minWorkLimit = 20_000_000;

/** How many of each make a unit. */
const rates = {
  movedBytes: 256,
  multiplyAdds: 1024,
  systemCallBytes: 64,
  formattedBytes: 1,
} as const;

/** An MCOPY or MSET of up to so many bytes is not charged, so translated code need not count it. */
export const freeBulkBytes = 1 << 16;

/** The run cannot go on with the work that is left. */
export class WorkLimitReached extends Error {}

export function workLimitFor(maxBlocks: number): number {
  return Math.max(workPerBlock * maxBlocks, minWorkLimit);
}

export function workOf(kind: keyof typeof rates, count: number): number {
  return Math.floor(count / rates[kind]);
}

export function charge(
  machine: Machine,
  kind: keyof typeof rates,
  count: number,
): void {
  machine.extraWork += workOf(kind, count);
}

/** Of the running block's instructions, it counts only those of the earlier parts of `launch`. */
export function workLeft(
  { machine, workLimit }: { machine: Machine; workLimit: number },
  launch?: Launch,
): number {
  const inParts = launch?.part?.instructionsBefore ?? 0;
  return workLimit - machine.instructions - machine.extraWork - inParts;
}

/**
 * Linux's system calls: the number in a7 or x1, as the dialect has it,
 * arguments in a0 to a5, and the result or -errno in a0.
 */
import { ggpr } from "@linx/isa";
import type { Machine } from "../state/machine.ts";
import { hasHandler } from "../state/system.ts";
import { Trap } from "../state/traps.ts";
import { charge } from "../state/work.ts";
import { directoryCalls } from "./calls/directories.ts";
import { mappingCalls } from "./calls/mappings.ts";
import { openingCalls } from "./calls/opening.ts";
import { type SystemCall, unsigned } from "./calls/parameters.ts";
import { processCalls } from "./calls/process.ts";
import { statusCalls } from "./calls/status.ts";
import { transferCalls } from "./calls/transfers.ts";
import { Failure, notServed } from "./errors.ts";
import { hostCalls } from "./host-calls.ts";
import { type Process, warnOnce } from "./process.ts";

const linuxCalls: ReadonlyMap<number, SystemCall> = new Map([
  ...directoryCalls,
  ...mappingCalls,
  ...openingCalls,
  ...processCalls,
  ...statusCalls,
  ...transferCalls,
]);

/** Host calls are always served here, and Linux's calls unless the guest has a handler of its own. */
export function servesSystemCall({ machine }: Process): boolean {
  return (
    hostCalls.has(Number(callNumber(machine))) || !hasHandler(machine.system)
  );
}

function callNumber({ registers, image }: Machine): bigint {
  return registers.ggpr(image.isa.dialect.systemCallRegister);
}

export function serveSystemCall(process: Process): void {
  const { machine, memory } = process;
  const { registers } = machine;
  const number = callNumber(machine);
  const parameters = [0, 1, 2, 3, 4, 5].map((at) =>
    registers.ggpr(ggpr.a0 + at),
  );

  const before = memory.bulkBytes;
  const result =
    hostCalls.get(unsigned(number))?.(process, ...parameters) ??
    callLinux(process, number, parameters);
  registers.setGgpr(ggpr.a0, BigInt(result));
  charge(machine, "systemCallBytes", memory.bulkBytes - before);
}

function callLinux(
  process: Process,
  number: bigint,
  parameters: readonly bigint[],
): number {
  try {
    const call = linuxCalls.get(unsigned(number));
    if (!call) throw notServed(`system call ${number}`, "ENOSYS");
    return call(process, ...parameters);
  } catch (error) {
    // Linux answers a bad pointer with an error, not with a trap.
    const isFault = error instanceof Trap && error.code === "memory";
    const failure = isFault ? new Failure("EFAULT") : error;
    if (!(failure instanceof Failure)) throw failure;

    warnOnce(process, failure);
    return -failure.errno;
  }
}

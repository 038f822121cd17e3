/**
 * Calls that the host serves in place of a C library, as semihosting does. Their
 * numbers are far above Linux's, and are part of every executable that uses them.
 *
 * Each takes in a0 the address of a spill area: the caller's a0 to a7, stored
 * just below the stack arguments. That serves both ways to pass variadic
 * arguments, so one runtime library serves every dialect.
 */
import { charge } from "../state/work.ts";
import type { SystemCall } from "./calls/parameters.ts";
import { formatC, type PrintfArguments } from "./printf.ts";
import type { Process } from "./process.ts";

const spillBytes = 64n;

function argumentsAt(
  { machine: { image, memory } }: Process,
  spill: bigint,
): PrintfArguments {
  const inRegisters = image.isa.dialect.variadicArguments === "registers";
  let cursor = inRegisters ? spill : spill + spillBytes;

  return {
    next(size) {
      const slot = inRegisters ? 8n : BigInt(size);
      const address = ((cursor + slot - 1n) / slot) * slot;
      cursor = address + slot;
      return BigInt.asUintN(8 * size, memory.load(address, size));
    },
    string: (address, limit) => memory.string(address, limit),
  };
}

/** The format is the next argument, and its values follow it. */
function format({ machine }: Process, parameters: PrintfArguments): Uint8Array {
  const template = parameters.string(parameters.next(8), Infinity);
  const text = formatC(template, parameters);
  charge(machine, "formattedBytes", template.length + text.length);
  return text;
}

function printf(process: Process, spill: bigint): number {
  const text = format(process, argumentsAt(process, spill));
  process.output(1, text);
  return text.length;
}

function formatInto(
  process: Process,
  spill: bigint,
  isBounded: boolean,
): number {
  const parameters = argumentsAt(process, spill);
  const buffer = parameters.next(8);
  const capacity = isBounded ? Number(parameters.next(8)) : Infinity;
  const text = format(process, parameters);

  const kept = text.subarray(0, capacity - 1);
  if (capacity > 0)
    process.memory
      .writableBytes(buffer, kept.length + 1)
      .fill(0)
      .set(kept);
  return text.length;
}

export const hostCalls = new Map<number, SystemCall>([
  [0x10000, printf],
  [0x10001, (process, spill) => formatInto(process, spill, false)],
  [0x10002, (process, spill) => formatInto(process, spill, true)],
]);

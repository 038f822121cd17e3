/**
 * Above the image lie the heap, a guard and the stack, which together are the
 * memory that the user allows.
 *
 * Translated code checks a store against one range, so it cannot leave out the
 * guard for free. Instead a system call finds whether anything was stored there,
 * which is before the program can print a result or exit with one.
 */
import { hex } from "@linx/diagnostics";
import { alignUp, pageSize } from "@linx/elf";
import type { Machine } from "../machine.ts";
import type { AddressRange } from "../memory.ts";
import { Trap } from "../stops.ts";
import { deviceRange } from "./devices.ts";
import { Failure } from "./errors.ts";

const mebibyte = 2 ** 20;

export const memorySizes = {
  least: 16 * mebibyte,
  standard: 256 * mebibyte,
  most: 2048 * mebibyte,
} as const;

const stackBytes = 8 * mebibyte;
/** The largest frame of an FENTRY cannot step over it. */
const guardBytes = 0x8000;

/** An image that is linked below the devices has only the room up to them. */
export function windowOf(image: AddressRange, size: number): AddressRange {
  const ceiling = image.start < deviceRange.end ? deviceRange.start : Infinity;
  const end = image.end + alignUp(size, pageSize);
  return { start: image.start, end: Math.min(end, ceiling) };
}

export function endOfHeap(window: AddressRange): number {
  return window.end - stackBytes - guardBytes;
}

export function checkStack({ memory, process }: Machine): void {
  if (!process.guardsStack) return;
  if (memory.isBlank(endOfHeap(memory.window), guardBytes)) return;

  throw new Trap(
    "memory",
    `the stack has overflowed its ${inMebibytes(stackBytes)}`,
  ).noting("an overflow is found at the first system call after it");
}

export function outOfMemory({ memory, process }: Machine): Failure {
  const size = memory.window.end - process.heap.extent.start;
  const help =
    memory.window.end === deviceRange.start
      ? `its memory ends at the devices at ${hex(deviceRange.start)}, so link it above them`
      : `\`--memory SIZE\` sets that, up to ${inMebibytes(memorySizes.most)}`;

  return new Failure("ENOMEM", {
    code: "limit",
    message: `the program asks for more memory than is left of its ${inMebibytes(size)}`,
    help,
  });
}

function inMebibytes(bytes: number): string {
  return `${Math.floor(bytes / mebibyte)} MiB`;
}

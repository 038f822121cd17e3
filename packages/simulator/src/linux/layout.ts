/**
 * The layout of a process: its image, then the heap, a guard and the stack. The last three are the
 * memory that the user allows.
 *
 * The guard is the lowest part of the stack. It is mapped, so that a function may keep data below sp.
 */
import { hex } from "@linx/diagnostics";
import { alignUp, pageSize } from "@linx/elf";
import type { AddressRange, Memory } from "../state/memory.ts";
import { deviceRange } from "./devices.ts";
import { Failure } from "./errors.ts";
import type { Process } from "./process.ts";

export const mebibyte = 2 ** 20;

export const memorySizes = {
  least: 16 * mebibyte,
  standard: 256 * mebibyte,
  most: 2048 * mebibyte,
} as const;

const stackBytes = 8 * mebibyte;
export const guardBytes = 0x8000;

/** An image that is linked below the devices has only the room up to them. */
export function windowAround(image: AddressRange, size: number): AddressRange {
  const ceiling = image.start < deviceRange.end ? deviceRange.start : Infinity;
  const end = image.end + alignUp(size, pageSize);
  return { start: image.start, end: Math.min(end, ceiling) };
}

export function endOfHeap(window: AddressRange): number {
  return window.end - stackBytes - guardBytes;
}

export function outOfMemory({ memory, heap }: Process): Failure {
  const size = memory.window.end - heap.extent.start;
  return new Failure("ENOMEM", {
    code: "limit",
    message: `the program asks for more memory than is left of its ${inMebibytes(size)}`,
    help: moreMemory(memory),
  });
}

/** How a user gets more. */
export function moreMemory({ window }: Memory): string {
  return window.end === deviceRange.start
    ? `its memory ends at the devices at ${hex(deviceRange.start)}, so link it above them`
    : `\`--memory SIZE\` sets that, up to ${inMebibytes(memorySizes.most)}`;
}

export function inMebibytes(bytes: number): string {
  return `${Math.floor(bytes / mebibyte)} MiB`;
}

/**
 * The layout of a process: its image, then the heap, a guard and the stack. The last three are the
 * memory that the user allows.
 *
 * Translated code checks a store against one range, so the guard cannot fault without a second
 * check. It is a canary instead: each system call tests that it is still all zeros, before the
 * program can print a result or exit with one. If it is not, the stack has grown, and the guard
 * moves down through the heap's free pages. With none left, the stack has overflowed.
 */
import { hex } from "@linx/diagnostics";
import { alignUp, pageSize } from "@linx/elf";
import { ggpr } from "@linx/isa";
import type { AddressRange } from "../state/memory.ts";
import { Trap } from "../state/traps.ts";
import { deviceRange } from "./devices.ts";
import { Failure } from "./errors.ts";
import type { Heap } from "./heap.ts";
import type { Process } from "./process.ts";

export const mebibyte = 2 ** 20;

export const memorySizes = {
  least: 16 * mebibyte,
  standard: 256 * mebibyte,
  most: 2048 * mebibyte,
} as const;

const stackBytes = 8 * mebibyte;
/** The largest frame of an FENTRY cannot step over it. */
const guardBytes = 0x8000;
const stackGrowth = mebibyte;

/** An image that is linked below the devices has only the room up to them. */
export function windowAround(image: AddressRange, size: number): AddressRange {
  const ceiling = image.start < deviceRange.end ? deviceRange.start : Infinity;
  const end = image.end + alignUp(size, pageSize);
  return { start: image.start, end: Math.min(end, ceiling) };
}

export function endOfHeap(window: AddressRange): number {
  return window.end - stackBytes - guardBytes;
}

/** Gives the stack the pages from `address` up, before the heap has handed out any. */
export function extendStack(heap: Heap, address: number): void {
  const { start, end } = heap.extent;
  const guard = Math.max(start, address - (address % pageSize) - guardBytes);
  if (guard < end) heap.shrinkTo(guard);
}

/** Gives the stack the pages that it has grown into, or traps if they were in use. */
export function checkStack({ machine, heap, guardsStack }: Process): void {
  const { memory, registers } = machine;
  let guard = heap.extent.end;
  if (!guardsStack || memory.isBlank(guard, guardBytes)) return;

  const floor = heap.endOfTaken;
  const sp = Number(registers.ggpr(ggpr.sp));
  const isReached = (): boolean =>
    !memory.isBlank(guard, guardBytes) ||
    (sp >= floor && sp < guard + guardBytes);

  while (isReached()) {
    if (guard === floor) throw overflow(memory.window.end - floor, heap);
    guard = Math.max(floor, guard - stackGrowth);
  }
  heap.shrinkTo(guard);
}

function overflow(room: number, heap: Heap): Trap {
  const isMapping = heap.endOfTaken > alignUp(heap.programBreak, pageSize);
  const obstacle = isMapping ? "a mapping" : "the program's break";
  return new Trap(
    "memory",
    `the stack has overflowed its ${inMebibytes(room)}, and run into ${obstacle}`,
  ).noting("an overflow is found at the first system call after it");
}

export function outOfMemory({ memory, heap }: Process): Failure {
  const size = memory.window.end - heap.extent.start;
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

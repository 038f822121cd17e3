/**
 * Between tiles and guest memory: TLOAD and TSTORE, which copy a strided matrix, and the gather and
 * scatter, which take each element's offset from another tile. All addresses are checked before
 * anything is copied, so a fault changes nothing.
 */

import { hex } from "@linx/diagnostics";
import { linesOf } from "@linx/tile-model";
import type { AccessKind, Memory } from "../../state/memory.ts";
import { numberOf } from "../../state/numbers.ts";
import { Trap } from "../../state/traps.ts";
import { addressesOf, copyElements, numbersOf, skipped } from "./elements.ts";
import type { Operand, Task } from "./task.ts";
import { from, readElement, stepping, transposed, type View } from "./views.ts";

export function load(task: Task): void {
  for (const [part, inMemory] of partsInMemory(task, task.outputs, "load"))
    task.copy(part.valid, part.view, inMemory);
}

export function store(task: Task): void {
  for (const [part, inMemory] of partsInMemory(task, task.sources, "store"))
    task.copy(part.valid, inMemory, part.view);
}

/** Pairs each tile with a view of its part of the matrix in memory. Traps unless all of that can be accessed. */
function partsInMemory(
  task: Task,
  parts: readonly Operand[],
  access: AccessKind,
): [Operand, View][] {
  const { memory } = task.machine;
  const { bits } = task.plan.unit;
  const { along, name, count: lines, bytes: lineBytes } = linesOf(task.plan);
  const base = task.register(0) ?? 0n;
  const stride = task.register(1) ?? BigInt(lineBytes);
  const first = numberOf(base);
  const step = numberOf(stride);

  const end = first + (lines - 1) * step + lineBytes;
  const isSafe = step >= 0 && isPlainMemory(memory, access, first, end);
  const { observer } = memory;
  if (isSafe && observer) {
    for (let line = 0; line < lines && lineBytes > 0; line++)
      observer.memoryAccess(access, first + line * step, lineBytes);
  }
  for (let line = 0n; !isSafe && line < lines; line++) {
    const where = (): string =>
      `in ${name} ${line}, from the base ${hex(base)} with a stride of ${stride} bytes`;
    checkAccess(memory, access, base + line * stride, lineBytes, where);
  }

  const view = {
    base: first + memory.bias,
    bits,
    row: stepping(8 * step),
    column: stepping(bits),
  };
  return parts.map((part, index) => {
    const share = from(view, 0, index * part.extent[along]);
    return [part, name === "row" ? share : transposed(share)];
  });
}

/** The fast path: if no access to these bytes can fault or need undoing, the lines need no checks of their own. */
function isPlainMemory(
  memory: Memory,
  access: AccessKind,
  start: number,
  end: number,
): boolean {
  const plain = memory.plainRange(access);
  const isWatched = memory.journal ?? memory.reservation;
  return (
    !isWatched && start >= plain.start && memory.isMapped(start, end - start)
  );
}

/** Traps unless the bytes can be loaded from, or stored to. */
function checkAccess(
  memory: Memory,
  access: AccessKind,
  address: bigint,
  length: number,
  where: () => string,
): void {
  try {
    if (access === "load") memory.bytes(address, length);
    else memory.writableBytes(address, length);
  } catch (trap) {
    throw trap instanceof Trap ? trap.noting(where()) : trap;
  }
}

export function gather(task: Task): void {
  const [offsets, mask] = task.sources as [Operand, Operand?];
  const { view } = task.output();
  const sources = checkedAddresses(task, "load", view.bits / 8, offsets, mask);
  const targets = addressesOf(view, offsets.valid);
  copyElements(task.machine.memory.view, view.bits, targets, sources);
}

export function scatter(task: Task): void {
  const [{ view }, offsets, mask] = task.sources as [
    Operand,
    Operand,
    Operand?,
  ];
  const targets = checkedAddresses(task, "store", view.bits / 8, offsets, mask);
  const sources = addressesOf(view, offsets.valid);
  copyElements(task.machine.memory.view, view.bits, targets, sources);
}

/** Where each element goes to or comes from in the WebAssembly memory. Traps unless all of them can be accessed. */
function checkedAddresses(
  task: Task,
  access: AccessKind,
  size: number,
  { view, valid }: Operand,
  mask: Operand | undefined,
): Float64Array {
  const { memory } = task.machine;
  const base = task.register(0) ?? 0n;
  const exactly = (at: number): number => {
    const [i, j] = [Math.floor(at / valid.columns), at % valid.columns];
    const offset = readElement(memory.view, view, i, j);
    const address = BigInt.asIntN(64, base + offset);
    const where = (): string =>
      `at element (${i}, ${j}), from the base ${hex(base)} with the unsigned offset ${offset}`;
    checkAccess(memory, access, address, size, where);
    return Number(address) + memory.bias;
  };

  const isActive = mask && numbersOf(memory.view, mask.view, valid);
  const addresses = numbersOf(memory.view, view, valid);
  let farthest = 0;
  for (let at = 0; at < addresses.length; at++)
    if (isActive?.[at] !== 0)
      farthest = Math.max(farthest, addresses[at] as number);

  // A sum of doubles that lands in memory is exact, unless the base is negative.
  const start = base < 0n ? Number.NaN : Number(base);
  const isSafe = isPlainMemory(memory, access, start, start + farthest + size);
  const { observer, bias } = memory;
  for (let at = 0; at < addresses.length; at++) {
    const address = start + (addresses[at] as number);
    if (isActive?.[at] === 0) addresses[at] = skipped;
    else if (isSafe || isPlainMemory(memory, access, address, address + size)) {
      observer?.memoryAccess(access, address, size);
      addresses[at] = address + bias;
    } else addresses[at] = exactly(at);
  }
  return addresses;
}

/**
 * Between tiles and guest memory: TLOAD and TSTORE, which copy a strided matrix, and the gather and
 * scatter, which take each element's offset from another tile. All addresses are checked before
 * anything is copied, so a fault changes nothing.
 */

import { getOrInsert, hex } from "@linx/diagnostics";
import { ggpr } from "@linx/isa";
import { linesOf } from "@linx/tile-model";
import type { AccessKind, Memory } from "../../state/memory.ts";
import { Trap } from "../../state/traps.ts";
import { addressesOf, copyElements, numbersOf, skipped } from "./elements.ts";
import type { Routine } from "./kernels.ts";
import type { MemoryRegion } from "./regions.ts";
import { copied, memoryOperand, type Operand, type Task } from "./task.ts";
import {
  from,
  readElement,
  startOfOperand,
  stepping,
  transposed,
} from "./views.ts";

/** TLOAD or TSTORE. The stride is part of a view, so each stride has routines of its own. */
export function moveLines(task: Task, access: AccessKind): void {
  const { memory, registers } = task.machine;
  const { count: rows, bytes: rowBytes } = linesOf(task.plan);
  const [ofBase = ggpr.zero, ofStride] = task.plan.bindings.inputs;
  const region = { base: 0, stride: 0, rows, rowBytes };
  const byStride = new Map<number, Routine[]>();
  let copies: Routine[] | undefined;
  task.region = region;

  task.add((bases) => {
    const base = registers.number(ofBase);
    const stride =
      ofStride === undefined ? rowBytes : registers.number(ofStride);
    if (stride !== region.stride) copies = undefined;
    region.base = base;
    region.stride = stride;
    checkLines(task, access, region);

    copies ??= getOrInsert(byStride, stride, () =>
      copiesOf(task, access, stride),
    );
    bases[memoryOperand] = base + memory.bias;
    for (let at = 0; at < copies.length; at++) (copies[at] as Routine)(bases);
  });
}

/** Between each tile and its part of the matrix in memory. */
function copiesOf(task: Task, access: AccessKind, stride: number): Routine[] {
  const { bits } = task.plan.unit;
  const { along, name } = linesOf(task.plan);
  const whole = {
    base: startOfOperand(memoryOperand),
    bits,
    row: stepping(8 * stride),
    column: stepping(bits),
  };

  const parts = access === "load" ? task.outputs : task.sources;
  return parts.flatMap(({ valid: shape, extent, view }, index) => {
    if (shape.rows === 0 || shape.columns === 0) return [];
    const share = from(whole, 0, index * extent[along]);
    const inMemory = name === "row" ? share : transposed(share);
    const [target, source] =
      access === "load" ? [view, inMemory] : [inMemory, view];
    const sources = [source];
    return task.kernels.map({ shape, meaning: copied, sources, target });
  });
}

/** Traps unless all the lines can be accessed, and shows them to the observers. */
function checkLines(
  task: Task,
  access: AccessKind,
  { base, stride, rows, rowBytes }: MemoryRegion,
): void {
  const { memory } = task.machine;
  const { observer } = memory;
  const end = base + (rows - 1) * stride + rowBytes;
  if (stride < 0 || !isPlainMemory(memory, access, base, end)) {
    checkEachLine(task, access);
  } else if (observer && rowBytes > 0) {
    for (let line = 0; line < rows; line++)
      observer.memoryAccess(access, base + line * stride, rowBytes);
  }
}

function checkEachLine(task: Task, access: AccessKind): void {
  const { memory } = task.machine;
  const { name, count, bytes } = linesOf(task.plan);
  const base = task.register(0) ?? 0n;
  const stride = task.register(1) ?? BigInt(bytes);
  for (let line = 0n; line < count; line++) {
    const where = (): string =>
      `in ${name} ${line}, from the base ${hex(base)} with a stride of ${stride} bytes`;
    checkAccess(memory, access, base + line * stride, bytes, where);
  }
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
  const [offsets, mask] = task.located(task.sources) as [Operand, Operand?];
  const [{ view }] = task.located(task.outputs) as [Operand];
  const sources = checkedAddresses(task, "load", view.bits / 8, offsets, mask);
  const targets = addressesOf(view, offsets.valid);
  copyElements(task.machine.memory.view, view.bits, targets, sources);
}

export function scatter(task: Task): void {
  const [{ view }, offsets, mask] = task.located(task.sources) as [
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
  task.elements = addresses;
  return addresses;
}

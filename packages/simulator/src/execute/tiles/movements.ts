/**
 * TLOAD and TSTORE, which copy a strided matrix between tiles and guest memory. All addresses are
 * checked before anything is copied, so a fault changes nothing.
 */

import { getOrInsert, hex } from "@linx/diagnostics";
import { ggpr } from "@linx/isa";
import { linesOf } from "@linx/tile-model";
import type { AccessKind, Memory } from "../../state/memory.ts";
import { Trap } from "../../state/traps.ts";
import type { Routine } from "./kernels.ts";
import type { MemoryRegion } from "./regions.ts";
import { copied, memoryOperand, type Task } from "./task.ts";
import { from, startOfOperand, stepping, transposed } from "./views.ts";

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
export function isPlainMemory(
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
export function checkAccess(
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

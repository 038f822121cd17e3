/**
 * Between tiles and guest memory: TLOAD and TSTORE, which copy a strided matrix, and the gather and
 * scatter, which take each element's offset from another tile. All addresses are checked before
 * anything is copied, so a fault changes nothing.
 */
import { hex } from "@linx/diagnostics";
import { innerAxisOf, noChange } from "@linx/isa";
import {
  type AccessKind,
  type Memory,
  readBits,
  writeBits,
} from "../../state/memory.ts";
import { Trap } from "../../state/traps.ts";
import type { Operand, Task } from "./task.ts";
import {
  from,
  readElement,
  stepping,
  transposed,
  type View,
  writeElement,
} from "./views.ts";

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
  const side = access === "load" ? "from" : "to";
  const layout = (task.plan.bindings.attributes.layout ?? noChange)[side];

  // A line is contiguous in memory: a row in ND, and a column in DN. Several tiles split each line between them.
  const along = innerAxisOf(layout);
  const isByRows = along === "columns";
  const across = isByRows ? "rows" : "columns";
  const lines = parts[0]?.valid[across] ?? 0;
  const lengths = parts.map(({ valid }) => valid[along]);
  const lineBytes = Math.ceil((lengths.reduce((a, b) => a + b) * bits) / 8);
  const base = task.register(0) ?? 0n;
  const stride = task.register(1) ?? BigInt(lineBytes);

  const end = Number(base) + (lines - 1) * Number(stride) + lineBytes;
  const isSafe =
    stride >= 0n && isPlainMemory(memory, access, Number(base), end);
  const { observer } = memory;
  if (isSafe && observer) {
    const [first, step] = [Number(base), Number(stride)];
    for (let line = 0; line < lines && lineBytes > 0; line++)
      observer.memoryAccess(access, first + line * step, lineBytes);
  }
  for (let line = 0n; !isSafe && line < lines; line++) {
    const where = (): string =>
      `in ${isByRows ? "row" : "column"} ${line}, from the base ${hex(base)} with a stride of ${stride} bytes`;
    checkAccess(memory, access, base + line * stride, lineBytes, where);
  }

  const view = {
    base: Number(base) + memory.bias,
    bits,
    row: stepping(8 * Number(stride)),
    column: stepping(bits),
  };
  return parts.map((part, index) => {
    const share = from(view, 0, index * part.extent[along]);
    return [part, isByRows ? share : transposed(share)];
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
  const { view: memory } = task.machine.memory;
  const { view } = task.output();
  const size = view.bits / 8;
  for (const [i, j, at] of checkedElements(task, "load", size))
    writeElement(memory, view, i, j, readBits(memory, at, size));
}

export function scatter(task: Task): void {
  const { view: memory } = task.machine.memory;
  const { view } = task.source();
  const size = view.bits / 8;
  for (const [i, j, at] of checkedElements(task, "store", size))
    writeBits(memory, at, size, readElement(memory, view, i, j));
}

/** An element's row and column, and where it goes to or comes from in the WebAssembly memory. */
type IndexedElement = [i: number, j: number, at: number];

/** The sources are the data if it is a scatter, then the offsets, and then perhaps a mask. */
function checkedElements(
  task: Task,
  access: AccessKind,
  size: number,
): IndexedElement[] {
  const { memory } = task.machine;
  const sources = task.sources.slice(access === "store" ? 1 : 0);
  const [offsets, mask] = sources as [Operand, Operand?];
  const base = task.register(0) ?? 0n;

  const elements: IndexedElement[] = [];
  for (let i = 0; i < offsets.valid.rows; i++) {
    for (let j = 0; j < offsets.valid.columns; j++) {
      if (mask && readElement(memory.view, mask.view, i, j) === 0n) continue;

      const offset = readElement(memory.view, offsets.view, i, j);
      const address = BigInt.asIntN(64, base + offset);
      const where = (): string =>
        `at element (${i}, ${j}), from the base ${hex(base)} with the unsigned offset ${offset}`;
      checkAccess(memory, access, address, size, where);
      elements.push([i, j, Number(address) + memory.bias]);
    }
  }
  return elements;
}

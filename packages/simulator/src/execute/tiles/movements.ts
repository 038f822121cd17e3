/** TLOAD and TSTORE, and the gather and scatter of memory. */
import { hex } from "@linx/diagnostics";
import { innerAxisOf, noChange } from "@linx/isa";
import { type Memory, readBits, writeBits } from "../../state/memory.ts";
import { Trap } from "../../state/traps.ts";
import { readElement, writeElement } from "./elements.ts";
import type { Operand, Task } from "./task.ts";
import { from, stepping, transposed, type View } from "./views.ts";

export function load(task: Task): void {
  for (const [part, inMemory] of partsInMemory(task, task.outputs, "from"))
    task.copy(part.valid, part.view, inMemory);
}

export function store(task: Task): void {
  for (const [part, inMemory] of partsInMemory(task, task.sources, "to"))
    task.copy(part.valid, inMemory, part.view);
}

/** Each tile with its share of memory. All of that is checked first, so a fault changes nothing. */
function partsInMemory(
  task: Task,
  parts: readonly Operand[],
  side: "from" | "to",
): [Operand, View][] {
  const { memory } = task.machine;
  const { bits } = task.plan.unit;
  const layout = (task.plan.bindings.attributes.layout ?? noChange)[side];

  // Lines are rows in ND and columns in DN. Either way, the tiles divide each line.
  const along = innerAxisOf(layout);
  const isByRows = along === "columns";
  const across = isByRows ? "rows" : "columns";
  const lines = parts[0]?.valid[across] ?? 0;
  const lengths = parts.map(({ valid }) => valid[along]);
  const lineBytes = Math.ceil((lengths.reduce((a, b) => a + b) * bits) / 8);
  const base = task.register(0) ?? 0n;
  const stride = task.register(1) ?? BigInt(lineBytes);

  const span = (lines - 1) * Number(stride) + lineBytes;
  const isSafe =
    stride >= 0n && isPlainMemory(memory, side, Number(base), span);
  for (let line = 0n; !isSafe && line < lines; line++) {
    checkAccess(
      task,
      side,
      base + line * stride,
      lineBytes,
      () =>
        `in ${isByRows ? "row" : "column"} ${line}, from the base ${hex(base)} with a stride of ${stride} bytes`,
    );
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

/** Whether no access to these bytes can fault, or matter to anyone else. One such check saves one for each line. */
function isPlainMemory(
  memory: Memory,
  side: "from" | "to",
  address: number,
  length: number,
): boolean {
  const { start, end } =
    side === "from" ? memory.window : memory.freelyWritable;
  const isWatched = memory.observer ?? memory.journal ?? memory.reservation;
  return !isWatched && address >= start && address + length <= end;
}

/** Traps unless the bytes can be loaded from, or stored to. */
function checkAccess(
  { machine: { memory } }: Task,
  side: "from" | "to",
  address: bigint,
  length: number,
  where: () => string,
): void {
  try {
    if (side === "from") memory.bytes(address, length);
    else memory.writableBytes(address, length);
  } catch (trap) {
    throw trap instanceof Trap ? trap.noting(where()) : trap;
  }
}

export function gather(task: Task): void {
  const { memory } = task.machine;
  const { view, type } = task.output();
  for (const { i, j, address } of accessesOf(task, 0)) {
    checkAccess(task, "from", address, type.bits / 8, () =>
      placeOf(task, i, j, address),
    );
    const bits = readBits(
      memory.view,
      Number(address) + memory.bias,
      type.bits / 8,
    );
    writeElement(memory.view, view, i, j, bits);
  }
}

export function scatter(task: Task): void {
  const { memory } = task.machine;
  const { view, type } = task.source();
  const accesses = accessesOf(task, 1);

  for (const { i, j, address } of accesses)
    checkAccess(task, "to", address, type.bits / 8, () =>
      placeOf(task, i, j, address),
    );
  for (const { i, j, address } of accesses) {
    const bits = BigInt.asUintN(
      type.bits,
      readElement(memory.view, view, i, j),
    );
    writeBits(memory.view, Number(address) + memory.bias, type.bits / 8, bits);
  }
}

function placeOf(task: Task, i: number, j: number, address: bigint): string {
  const base = task.register(0) ?? 0n;
  return `at element (${i}, ${j}), from the base ${hex(base)} with the unsigned offset ${BigInt.asUintN(64, address - base)}`;
}

interface Access {
  readonly i: number;
  readonly j: number;
  readonly address: bigint;
}

/** The offsets are the n-th source, and a mask may follow them. */
function accessesOf(task: Task, index: number): Access[] {
  const { view } = task.machine.memory;
  const [offsets, mask] = task.sources.slice(index) as [Operand, Operand?];
  const base = task.register(0) ?? 0n;

  const accesses: Access[] = [];
  for (let i = 0; i < offsets.valid.rows; i++) {
    for (let j = 0; j < offsets.valid.columns; j++) {
      if (mask && readElement(view, mask.view, i, j) === 0n) continue;
      const address = BigInt.asIntN(
        64,
        base + readElement(view, offsets.view, i, j),
      );
      accesses.push({ i, j, address });
    }
  }
  return accesses;
}

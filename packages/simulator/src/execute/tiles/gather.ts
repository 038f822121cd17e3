/**
 * MGATHER and MSCATTER, which take each element's offset in guest memory from another tile. All
 * addresses are checked before anything is copied, so a fault changes nothing.
 */
import { hex } from "@linx/diagnostics";
import type { AccessKind } from "../../state/memory.ts";
import { addressesOf, copyElements, Elements, skipped } from "./elements.ts";
import { checkAccess, isPlainMemory } from "./movements.ts";
import type { Operand, Task } from "./task.ts";
import { type Bases, readElement, relocate, relocated } from "./views.ts";

export function moveElements(task: Task, access: AccessKind): void {
  const { view: memory } = task.machine.memory;
  const operands =
    access === "load" ? [task.output(), ...task.sources] : task.sources;
  const [{ view }, offsets, mask] = operands as [Operand, Operand, Operand?];
  const inTile = addressesOf(view, offsets.valid);
  const ofOffsets = new Elements(offsets.view, offsets.valid);
  const ofMask = mask && new Elements(mask.view, offsets.valid);

  task.addForHost((bases) => {
    const addresses = ofOffsets.read(memory, bases);
    const isActive = ofMask?.read(memory, bases);
    for (let at = 0; isActive && at < addresses.length; at++)
      if (isActive[at] === 0) addresses[at] = skipped;
    resolve(task, access, view.bits / 8, offsets, addresses, bases);
    task.elements = addresses;

    const tile = relocate(view.base, bases);
    if (access === "load")
      copyElements(memory, view.bits, inTile, addresses, tile, 0);
    else copyElements(memory, view.bits, addresses, inTile, 0, tile);
  });
}

/** Turns offsets from the block's base into offsets in the WebAssembly memory. Traps unless all of them can be accessed. */
function resolve(
  task: Task,
  access: AccessKind,
  size: number,
  offsets: Operand,
  addresses: Float64Array,
  bases: Bases,
): void {
  const { memory } = task.machine;
  const base = task.register(0) ?? 0n;
  let farthest = 0;
  for (let at = 0; at < addresses.length; at++)
    if ((addresses[at] as number) > farthest)
      farthest = addresses[at] as number;

  // A sum of doubles that lands in memory is exact, unless the base is negative.
  const start = base < 0n ? Number.NaN : Number(base);
  const isSafe = isPlainMemory(memory, access, start, start + farthest + size);
  const { observer, bias } = memory;
  for (let at = 0; at < addresses.length; at++) {
    if (addresses[at] === skipped) continue;

    const address = start + (addresses[at] as number);
    if (isSafe || isPlainMemory(memory, access, address, address + size)) {
      observer?.memoryAccess(access, address, size);
      addresses[at] = address + bias;
    } else {
      const view = relocated(offsets.view, bases);
      addresses[at] =
        exactAddress(task, access, size, { ...offsets, view }, at) + bias;
    }
  }
}

function exactAddress(
  task: Task,
  access: AccessKind,
  size: number,
  { view, valid }: Operand,
  at: number,
): number {
  const { memory } = task.machine;
  const [i, j] = [Math.floor(at / valid.columns), at % valid.columns];
  const base = task.register(0) ?? 0n;
  const offset = readElement(memory.view, view, i, j);
  const address = BigInt.asIntN(64, base + offset);
  const where = (): string =>
    `at element (${i}, ${j}), from the base ${hex(base)} with the unsigned offset ${offset}`;
  checkAccess(memory, access, address, size, where);
  return Number(address);
}

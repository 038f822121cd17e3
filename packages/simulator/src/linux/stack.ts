/**
 * The growth of the stack, and its overflow. An engine tests each new value of sp against one
 * limit, and comes here only when sp crosses it. That is either a new frame, for which the stack
 * must grow, or a switch to a stack of the program's own, which is not watched.
 */
import { hex } from "@linx/diagnostics";
import { alignUp, pageSize } from "@linx/elf";
import {
  type Expression,
  ggpr,
  nodesOf,
  type Source,
  sourcesOf,
} from "@linx/isa";
import type { Machine } from "../state/machine.ts";
import { Trap } from "../state/traps.ts";
import { guardBytes, inMebibytes, mebibyte, moreMemory } from "./layout.ts";
import type { Process } from "./process.ts";

/** Called before the running instruction has any effect, with the value that it gives sp. */
export function checkStack(process: Process, value: bigint): void {
  const { machine, memory, heap } = process;
  const to = Number(value);
  const from = Number(machine.registers.ggpr(ggpr.sp));
  if (to >= memory.stackLimit || !isOnStack(machine, from)) return;

  // A frame whose address was computed in an earlier block is known by its size.
  const floor = heap.endOfTaken;
  const isFrame =
    from - to <= Math.max(mebibyte, (from - floor) / 2) ||
    isComputedFromStack(machine);
  if (isFrame && to < floor) throw overflow(process, from - to);

  if (isFrame) extendStack(process, to);
  else if (to > floor) heap.expose(heap.extent.start);
}

/** Gives the stack the free pages from `address` up, and those of a guard below them. */
export function extendStack({ memory, heap }: Process, address: number): void {
  const wanted = address - (address % pageSize) - 2 * guardBytes;
  const bottom = Math.max(heap.endOfTaken, wanted);
  if (bottom >= heap.extent.end && address >= memory.stackLimit) return;

  heap.shrinkTo(bottom);
  memory.stackLimit = Math.min(bottom + guardBytes, address);
}

/** Bare metal has no stack that we know of. */
function isOnStack({ memory }: Machine, address: number): boolean {
  const { stackLimit, window } = memory;
  return stackLimit > 0 && address >= stackLimit && address <= window.end;
}

/** Whether the block has computed the new sp from a register that points into the stack, with no load. */
function isComputedFromStack(machine: Machine): boolean {
  const { barg, registers } = machine;
  const steps = barg.block?.steps ?? [];
  const writes = steps
    .filter(({ address }) => address <= barg.instruction)
    .flatMap(({ effects }) =>
      effects.filter((effect) => effect.op === "write"),
    );

  const derived = new Map<number, boolean>();
  const pushed = new Map<string, boolean[]>();
  const pointsIntoStack = (source: Source): boolean =>
    source.file === "ggpr"
      ? (derived.get(source.index) ??
        isOnStack(machine, Number(registers.ggpr(source.index))))
      : source.file === "queue" &&
        pushed.get(source.queue)?.at(-source.distance) === true;
  const isDerived = (value: Expression): boolean =>
    nodesOf([value]).every(({ op }) => op !== "load") &&
    sourcesOf([value]).some(pointsIntoStack);

  for (const { to, value } of writes) {
    if (to.file === "ggpr") derived.set(to.index, isDerived(value));
    if (to.file === "queue")
      pushed.set(to.queue, [...(pushed.get(to.queue) ?? []), isDerived(value)]);
  }
  return derived.get(ggpr.sp) === true;
}

function overflow({ memory, heap }: Process, frame: number): Trap {
  const floor = heap.endOfTaken;
  const obstacle =
    floor > alignUp(heap.programBreak, pageSize)
      ? "a mapping"
      : floor > heap.extent.start
        ? "the program's break"
        : "the program's image";
  const trap = new Trap(
    "memory",
    `the stack has overflowed its ${inMebibytes(memory.window.end - floor)}, and run into ${obstacle}`,
  );
  trap.help = `unless the recursion is endless, it needs more memory: ${moreMemory(memory)}`;
  return trap.noting(
    `a frame of ${frame} bytes would take sp below ${hex(floor)}`,
  );
}

/**
 * Unwinds the call stack by prologue analysis, so it needs no unwind tables and costs a run
 * nothing.
 *
 * It finds a path from the start of the function to the present position, and interprets that path
 * symbolically. After `subi sp, 32, ->sp` and `sdi ra, [sp, 8]` it knows that the caller's sp is
 * sp + 32, and that the return address is at sp + 8. The same is then done for the caller. A
 * return address is believed only if a call in the code returns there.
 */
import { returnPointOf } from "@linx/blocks";
import { ggpr, ggprNames, isCall, isCalleeSaved } from "@linx/isa";
import type { ProgramPoint } from "../../execute/ending.ts";
import type { Machine } from "../../state/machine.ts";
import { readBits } from "../../state/memory.ts";
import type { LoadedBlock, Program } from "../../state/program.ts";
import { FrameFacts } from "./frame-facts.ts";
import type { Functions } from "./functions.ts";

/** A running program, with what is known of its code. */
export interface ObservedProgram {
  readonly machine: Machine;
  readonly program: Program;
  readonly functions: Functions;
}

export interface CallStack {
  /** The position itself, then the header of each call that led there. */
  readonly frames: readonly number[];
  /** Whether there are more than `maxFrames`. */
  readonly isCutShort?: boolean;
  /** The last frame saved its return address at `slot`, and no call returns to what is there now. */
  readonly overwritten?: { readonly slot: number; readonly value: bigint };
}

/** By GGPR, where it is known. */
type KnownGgprs = readonly (bigint | undefined)[];

interface Caller {
  readonly call: LoadedBlock;
  readonly values: KnownGgprs;
}

const maxFrames = 64;

export function unwind(
  observed: ObservedProgram,
  place: ProgramPoint,
): CallStack {
  const { registers } = observed.machine;
  const frames = [place.address];
  if (!place.block) return { frames };

  let values: KnownGgprs = ggprNames.map((_, at) => registers.ggpr(at));
  let facts = factsAt(observed, place.block, stepsDone(place));
  while (facts) {
    const found = callerOf(observed, facts, values);
    if (!found) break;
    if (!("call" in found)) return { frames, overwritten: found };
    if (frames.length === maxFrames) return { frames, isCutShort: true };

    frames.push(found.call.address);
    values = found.values;
    facts = factsAt(observed, found.call, Infinity);
  }
  return { frames };
}

/** How many steps of the block have taken effect. A trap undoes all of an atomic block. */
function stepsDone({ block, address, isCommitted }: ProgramPoint): number {
  if (isCommitted) return Infinity;
  if (!block || block.bindings.isAtomic) return 0;
  return block.steps.filter((step) => step.address < address).length;
}

/**
 * Tries the function's entry, and then each label on the way: one may start a function that only a
 * pointer calls.
 */
function factsAt(
  observed: ObservedProgram,
  block: LoadedBlock,
  steps: number,
): FrameFacts | undefined {
  const entry = observed.functions.entryOf(block.address);
  const labels = observed.machine.image.symbols
    .map(({ address }) => address)
    .filter((address) => address > entry && address <= block.address);

  for (const start of [entry, ...labels]) {
    const facts = follow(observed, start, block);
    if (facts) return after(facts, block, steps);
  }
  return undefined;
}

/** A breadth-first search. If it finds no path, `goal` is taken to be a case of the first computed jump. */
function follow(
  { program, machine, functions }: ObservedProgram,
  start: number,
  goal: LoadedBlock,
): FrameFacts | undefined {
  const entry = functions.entryOf(start);
  const reached = new Map([[start, new FrameFacts()]]);
  let afterComputedJump: FrameFacts | undefined;

  for (const [address, before] of reached) {
    const block = program.blockAt(address);
    if (block?.address === goal.address) return before;
    if (!block?.header || functions.entryOf(block.address) !== entry) continue;

    const facts = after(before, block, Infinity);
    if (isCall(block.branch)) facts.afterCall();
    if (block.branch === "IND") afterComputedJump ??= facts;
    for (const next of successorsOf(machine, block))
      if (next !== undefined && !reached.has(next)) reached.set(next, facts);
  }
  return afterComputedJump;
}

function after(
  before: FrameFacts,
  block: LoadedBlock,
  steps: number,
): FrameFacts {
  const facts = before.copy();
  for (const { effects } of block.steps.slice(0, steps)) facts.apply(effects);
  if (steps === Infinity) facts.forget(block.bindings.outputs);
  return facts;
}

function successorsOf(
  { image }: Machine,
  block: LoadedBlock,
): (number | undefined)[] {
  switch (block.branch) {
    case "FALL":
    case "COND":
      return [block.end, block.target];
    case "DIRECT":
      return [block.target];
    case "CALL":
    case "ICALL":
      return [returnPointOf(image, block)?.address];
    case "IND":
    case "RET":
      return [];
  }
}

function callerOf(
  observed: ObservedProgram,
  facts: FrameFacts,
  values: KnownGgprs,
): Caller | CallStack["overwritten"] {
  const { memory, system } = observed.machine;
  const held = (register: number): bigint | undefined => {
    const holder = facts.holderOf(register, (at) => values[at] !== undefined);
    return holder && (values[holder.register] as bigint) - holder.offset;
  };
  const sp = held(ggpr.sp);
  const slotOf = (register: number): number | undefined => {
    const distance = facts.slotOf(register);
    if (sp === undefined || distance === undefined) return undefined;
    const slot = Number(sp + distance);
    return memory.holds(slot, 8) ? slot : undefined;
  };
  const atEntry = (register: number): bigint | undefined => {
    const slot = slotOf(register);
    return slot === undefined
      ? held(register)
      : readBits(memory.view, slot + memory.bias, 8);
  };

  const value = atEntry(ggpr.ra);
  if (value === undefined) return undefined;

  // A handler has no caller: its ra belongs to the code that it interrupted.
  const handler = system.handlers.at(-1);
  if (handler?.ra === value && handler.sp === (sp ?? handler.sp))
    return undefined;

  const { functions, program } = observed;
  const call = program.blockAt(functions.callReturningTo(Number(value)));
  if (call) {
    const restored = ggprNames.map((_, register) =>
      isCalleeSaved(register) ? atEntry(register) : undefined,
    );
    return { call, values: restored.with(ggpr.sp, sp) };
  }

  // The first function has no caller: ra starts as zero, or as the end of memory.
  const slot = slotOf(ggpr.ra);
  const isFirst = value === 0n || Number(value) === memory.window.end;
  return slot === undefined || isFirst ? undefined : { slot, value };
}

/** XB: one block from a table runs at a higher level, as if it stood where the XB does. */
import { hex } from "@linx/diagnostics";
import {
  crossCallOf,
  crossCallTable,
  type Instruction,
  type Ring,
} from "@linx/isa";
import type { Machine } from "../state/machine.ts";
import type { LoadedBlock, Program } from "../state/program.ts";
import type { SystemState } from "../state/system.ts";
import { Trap } from "../state/traps.ts";
import { Trapped } from "./trapped.ts";

/** Raises the privilege level, and returns the block to run in place of `call`. */
export function enterCrossCall(
  machine: Machine,
  program: Program,
  call: LoadedBlock,
): LoadedBlock {
  const { system } = machine;
  const { ring, index } = crossCallOf(call.header as Instruction);
  const callee = find(system, program, ring, index);
  if (callee instanceof Trap)
    throw Trapped.at(machine, call, call.address, callee);

  system.caller = system.ring;
  system.ring = ring as Ring;

  const [own, theirs] = [call.bindings, callee.bindings];
  return {
    ...callee,
    address: call.address,
    end: call.end,
    defaultNext: BigInt(theirs.localReturn ?? call.end),
    fallThrough: call.fallThrough,
    length: call.length + callee.length,
    bindings: {
      ...theirs,
      isAtomic: own.isAtomic || theirs.isAtomic,
      trapsAfterCommit: own.trapsAfterCommit || theirs.trapsAfterCommit,
    },
  };
}

export function leaveCrossCall(system: SystemState): void {
  system.ring = system.caller ?? system.ring;
  system.caller = undefined;
}

function find(
  system: SystemState,
  program: Program,
  ring: number,
  index: number,
): LoadedBlock | Trap {
  if (ring > system.ring) {
    return new Trap(
      "privilege",
      `XB calls its own level or a higher one, and this is ACR${system.ring} calling ACR${ring}`,
    ).raising("permission");
  }

  const missing = (why: string): Trap =>
    new Trap(
      "bad-target",
      `ACR${ring} has no block ${index} for XB to call: ${why}`,
    ).raising("parameter", BigInt(index));

  const { entry, page } = crossCallTable;
  const { XBINFO = 0n } = system.banks[ring as Ring];
  const table = Number(BigInt.asUintN(64, XBINFO & BigInt(-entry)));
  if (table === 0) return missing(`XBINFO_ACR${ring} names no table`);
  if ((table % page) + entry * index >= page)
    return missing("it lies beyond the page of the table");

  const address = table + entry * index;
  const block = program.blockAt(address);
  if (block?.address !== address)
    return missing(`no block starts at ${hex(address)}`);

  const isCallable =
    ["scalar", "lanes"].includes(block.kind.model) &&
    block.branch === "FALL" &&
    block.target === undefined;
  return isCallable
    ? block
    : missing("an entry is a scalar or separated FALL block with no fixup");
}

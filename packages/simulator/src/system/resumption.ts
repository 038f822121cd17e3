/**
 * How an exception saves a position within a block in EBPC, ETPC, EBPCN and EBARG, and how `acre`
 * resumes there.
 */
import { endOf } from "@linx/blocks";
import { hex } from "@linx/diagnostics";
import {
  blockKinds,
  blockTypes,
  branchCodes,
  fieldIn,
  packFields,
  registerFields,
} from "@linx/isa";
import type { Machine } from "../state/machine.ts";
import type { LoadedBlock } from "../state/program.ts";
import type { Resumption } from "../state/system.ts";
import { Trap } from "../state/traps.ts";
import { Trapped } from "./trapped.ts";

const { EBARG } = registerFields;
const registerBits = 5;

export interface SavedPosition extends Omit<Resumption, "restores"> {
  /** ECSTATE.BI. If not, the block starts again from its header. */
  readonly isInside: boolean;
}

/** Between two blocks, or at an instruction of the block that is running. */
export function savePosition(
  machine: Machine,
  at?: { readonly instruction: number; readonly isInside: boolean },
): SavedPosition {
  const { pc, barg } = machine;
  if (!at) return { EBPC: pc, ETPC: pc, EBPCN: 0n, EBARG: 0n, isInside: false };

  return {
    EBPC: BigInt(barg.address),
    ETPC: BigInt(at.instruction),
    EBPCN: barg.next,
    EBARG: packedArguments(machine),
    isInside: at.isInside,
  };
}

/** BARG's third word. */
export function packedArguments({ barg, system }: Machine): bigint {
  const { block, taken, group } = barg;
  if (!block) return 0n;

  const { acquires, releases, outputs } = block.bindings;
  return packFields(EBARG, {
    BlockType:
      system.caller === undefined ? typeOf(block) : blockTypes.crossCall,
    TYPE: branchCodes[block.branch],
    TAKEN: taken,
    AQ: acquires,
    RL: releases,
    RegDst: outputs.reduceRight((all, each) => (all << registerBits) | each, 0),
    GroupID: group,
  });
}

function typeOf({ kind }: LoadedBlock): number {
  if (kind.model === "scalar") return kind.type;
  if (kind === blockKinds.XB) return blockTypes.crossCall;
  return kind.model === "template" ? blockTypes.template : blockTypes.data;
}

/** Restores BARG of a prepared block, and returns the index of the step at which to go on. */
export function resume(
  machine: Machine,
  block: LoadedBlock,
  saved: Resumption,
): number {
  const { barg } = machine;
  const { model } = block.kind;
  const type = fieldIn(saved.EBARG, EBARG.BlockType);

  if (model === "lanes" && type >= blockTypes.data && saved.restores)
    barg.group = fieldIn(saved.EBARG, EBARG.GroupID);

  // To start at the header of a block, a handler puts its address in both ETPC and EBPC.
  const isInside = type !== blockTypes.data && saved.ETPC !== saved.EBPC;
  if (model !== "scalar" || !isInside) return 0;

  if (saved.restores) {
    barg.next = saved.EBPCN;
    barg.taken = fieldIn(saved.EBARG, EBARG.TAKEN) === 1;
  }
  barg.instruction = Number(saved.ETPC);
  return stepAt(machine, block, saved.ETPC);
}

/** The address just past the last instruction is valid too: only the commit is then left. */
function stepAt(machine: Machine, block: LoadedBlock, address: bigint): number {
  const { instructions } = block;
  const starts = [
    ...instructions.map((instruction) => instruction.address),
    ...instructions.slice(-1).map(endOf),
  ];
  const step = starts.indexOf(Number(address));
  if (step >= 0) return step;

  const trap = new Trap(
    "context",
    `\`acre\` returns into this block at ${hex(BigInt.asUintN(64, address))}, which is none of its instructions`,
  ).noting("to return to the start of a block, put it in both EBPC and ETPC");
  throw Trapped.at(machine, block, block.address, trap);
}

/**
 * The way into a handler, which the manual calls SERVICE_REQUEST, and back. An exception saves its
 * position within a block in EBPC, ETPC, EBPCN and EBARG, and `acre` resumes there.
 */
import { endOf } from "@linx/blocks";
import { hex } from "@linx/diagnostics";
import {
  blockKinds,
  blockTypes,
  branchCodes,
  type ExceptionCodes,
  exceptions,
  fieldIn,
  ggpr,
  type ManagingRing,
  packFields,
  registerFields,
} from "@linx/isa";
import type { Machine } from "../state/machine.ts";
import type { LoadedBlock } from "../state/program.ts";
import { commonStateOf, type Resumption } from "../state/system.ts";
import { type Exception, Trap } from "../state/traps.ts";
import { leaveCrossCall } from "./cross-calls.ts";
import { Trapped } from "./trapped.ts";

const { EBARG, ECSTATE, TRAPNO } = registerFields;

/** A handler need never return, so only the last few are remembered. */
const maxHandlers = 16;

/** Why the handler runs. */
export interface Reason {
  readonly TRAPNO: bigint;
  readonly TRAPARG0: bigint;
}

export function reasonFor({ name, argument = 0n, cause }: Exception): Reason {
  const codes: ExceptionCodes = exceptions[name];
  return {
    TRAPNO: packFields(TRAPNO, {
      E: true,
      TRAPNUM: codes.number,
      CAUSE: cause ?? codes.cause,
    }),
    TRAPARG0: argument,
  };
}

/** With no position, the program is between two blocks. T, U and the GGPRs stay as they are. */
export function enterHandler(
  machine: Machine,
  ring: ManagingRing,
  reason: Reason,
  { isInside, ...place }: SavedPosition = savePosition(machine),
): void {
  const { system, memory, registers } = machine;
  const bank = system.banks[ring];

  // The handler returns to the XB, which raises the level again. So save the level of its caller.
  leaveCrossCall(system);
  bank.ECSTATE = commonStateOf(system) | packFields(ECSTATE, { BI: isInside });
  Object.assign(bank, reason, place);

  system.handlers.push({
    ra: registers.ggpr(ggpr.ra),
    sp: registers.ggpr(ggpr.sp),
  });
  if (system.handlers.length > maxHandlers) system.handlers.shift();

  system.ring = ring;
  system.interruptsEnabled = false;
  memory.reservation = undefined;
  machine.pc = bank.EVBASE ?? 0n;
}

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

/** The state of the simulated core. It holds no behaviour, and knows nothing of who runs or watches it. */
import type { Image } from "@linx/blocks";
import type { Ring } from "@linx/isa";
import type { Memory } from "./memory.ts";
import { tileArena } from "./memory-map.ts";
import type { LoadedBlock } from "./program.ts";
import { Registers } from "./registers.ts";
import { type SystemState, systemAtReset } from "./system.ts";
import { TileFile } from "./tile-file.ts";

/** BARG, the block's arguments: set when it is prepared, and acted on at its commit. */
export interface BlockArguments {
  /** BPC. */
  readonly address: number;
  /** BPCN: where the block goes if `taken`. A separated block keeps its LRA here. */
  next: bigint;
  taken: boolean;
  /** The block itself, for the fields that follow from its header. */
  readonly block?: LoadedBlock;
  /** TPC: the running instruction of a scalar block. */
  instruction: number;
  /** GroupID: the group that an exception has stopped, or that is to be resumed. */
  group?: number;
  /** The change of privilege level that `acrc` or `acre` has left for the commit. */
  request?: () => void;
}

export interface Machine {
  readonly image: Image;
  readonly memory: Memory;
  readonly registers: Registers;
  readonly tiles: TileFile;
  readonly system: SystemState;
  /** How many lanes a group has. A program reads it in LCFR. */
  readonly lanes: number;

  /** The running block, or between blocks the next. Any 64-bit value, since a program may jump anywhere. */
  pc: bigint;
  /** The address of the block that was committed last. */
  previous: number | undefined;
  barg: BlockArguments;
  /** The value of `blocks` at which the reservation of an `lr` expires. */
  reservationEnds: number;

  /** Committed so far. Headers and BSTOPs count, and a template counts as one instruction. */
  blocks: number;
  instructions: number;
  /** What has been charged on top of the instructions; see work.ts. */
  extraWork: number;
}

export function machineAtReset(
  image: Image,
  memory: Memory,
  { entry, ring, lanes }: { entry: number; ring: Ring; lanes: number },
): Machine {
  return {
    image,
    memory,
    registers: new Registers(memory.wasm.buffer),
    tiles: new TileFile(memory.wasm.buffer, tileArena),
    system: systemAtReset(ring),
    lanes,
    pc: BigInt(entry),
    previous: undefined,
    barg: { address: entry, next: 0n, taken: false, instruction: entry },
    reservationEnds: 0,
    blocks: 0,
    instructions: 0,
    extraWork: 0,
  };
}

/** TIME: a tick for each instruction of a committed block, and what waits have added. */
export function timeOf({ instructions, system }: Machine): bigint {
  return BigInt.asUintN(64, BigInt(instructions) + system.slept);
}

/** The architectural state, which both engines share. */
import type { Image } from "@linx/blocks";
import type { Events } from "../execute/observer.ts";
import type { Focus } from "../execute/pause.ts";
import type { Screen } from "../execute/prefilter.ts";
import type { Pulse } from "../execute/safepoints.ts";
import type { GroupSequence } from "../interpreter/group-sequence.ts";
import type { Process } from "../linux/process.ts";
import type { Memory } from "./memory.ts";
import type { LoadedBlock } from "./program.ts";
import type { Registers } from "./registers.ts";
import type { Schedule } from "./schedule.ts";
import type { SystemState } from "./system.ts";
import type { TileFile } from "./tile-file.ts";

/** The block's arguments: set when it is prepared, and acted on at its commit. */
export interface BlockArguments {
  /** BPC. */
  readonly address: number;
  /** BPCN: where the block goes if `taken`. A separated block keeps its LRA here. */
  next: bigint;
  taken: boolean;
  /** The block itself, for the fields that follow from its header. */
  readonly block?: LoadedBlock;
  /** TPC, in a scalar block. */
  instruction: number;
  /** GroupID: the group that an exception has stopped, or that is to be resumed. */
  group?: number;
  /** Its groups, if they are being interpreted in a way that a pause can go on from. */
  groups?: GroupSequence;
  /** What `acrc` or `acre` has asked of the commit. */
  request?: () => void;
}

export interface Machine {
  readonly image: Image;
  readonly memory: Memory;
  readonly registers: Registers;
  readonly tiles: TileFile;
  readonly process: Process;
  /** How many lanes a group has. */
  readonly lanes: number;
  /** The order in which parallel groups run. */
  readonly schedule: Schedule;
  /** How many instructions one group may run, so that a limit on blocks stops its loops too. */
  readonly groupLimit: number;
  readonly system: SystemState;
  /** Only the reference engine tells it anything. */
  observer?: Events;
  /** Without one, the observer hears of everything. It may change at any event. */
  focus?: Focus;
  /** That of the observer, while there is only one. */
  screen?: Screen;
  pulse?: Pulse;

  /** The next block. Any 64-bit value, since a program may jump anywhere. */
  pc: bigint;
  /** The block that led there, once one has been committed. */
  previous: number | undefined;
  barg: BlockArguments;
  /** The value of `blocks` at which a reservation ends by itself. */
  reservationEnds: number;

  /** Committed so far. Headers and BSTOPs count, and a template counts as one. */
  blocks: number;
  instructions: number;
}

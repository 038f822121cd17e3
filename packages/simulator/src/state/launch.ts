/** The state of a running separated block: its launch, and the group that is running. */
import type { Body } from "@linx/blocks";
import {
  type LaneKind,
  queueDepth,
  releasedOf,
  type Source,
  type VectorSource,
  vectorHands,
} from "@linx/isa";
import type { BodyCounts } from "./body-counts.ts";
import { type Batch, batchesOf, type Grid, type Schedule } from "./grid.ts";
import type { LocalSpace } from "./local-space.ts";
import type { Memory } from "./memory.ts";
import type { LoadedBlock } from "./program.ts";
import { Registers } from "./registers.ts";
import type { Tile } from "./tile-file.ts";

/** One execution of a separated block, with its formals bound: what all its groups share. */
export interface Launch {
  readonly block: LoadedBlock;
  readonly kind: LaneKind;
  readonly body: Body;
  readonly grid: Grid;
  /** Always `forward` in a sequential block. */
  readonly schedule: Schedule;
  /** The groups to run now, in ascending order. Without it, all are run. */
  readonly part?: Batch & { readonly instructionsBefore: number };
  /** RI and RO. */
  readonly inputs: bigint[];
  readonly outputs: bigint[];
  readonly spaces: { readonly global: Memory; readonly local: LocalSpace };
  /** It is zeroed for each group. */
  readonly scratch?: Tile;
  /** Present if the run is counted. The engine that runs the groups fills it in. */
  readonly counts?: BodyCounts;
}

export function batchesIn({ part, grid, schedule }: Launch): Iterable<Batch> {
  return part ? [part] : batchesOf(grid.groups, schedule);
}

/** The registers of one group. They last only while it runs. */
export class Group {
  readonly launch: Launch;
  readonly number: number;
  /** How many lanes have an iteration. The others never act, whatever the mask says. */
  readonly size: number;

  readonly scalars = new Registers();
  readonly vectors = new VectorQueues();
  /** The ROs that it has written, since a second write traps. */
  readonly writtenOutputs = new Set<number>();
  /** P. */
  mask: bigint;
  /** TPC. */
  address: number;
  /** The lane that the running instruction has come to. */
  lane = 0;
  /** Whether that instruction runs in each lane. If not, lane 0 stands for the group. */
  isPerLane = true;
  /** Set if translated code has left it to the interpreter. Its dead registers then mean nothing, and it cannot pause. */
  isTakenOver = false;

  constructor(launch: Launch, number: number) {
    this.launch = launch;
    this.number = number;
    this.size = launch.grid.sizeOf(number);
    this.mask = BigInt.asIntN(64, (1n << BigInt(this.size)) - 1n);
    this.address = launch.body.address;
  }

  /** The mask, without the lanes that have no iteration. */
  get activeLanes(): bigint {
    return BigInt.asUintN(this.size, this.mask);
  }

  isActive(lane: number): boolean {
    return this.mask === -1n || ((this.mask >> BigInt(lane)) & 1n) === 1n;
  }
}

export interface VectorRegister {
  readonly bits: number;
  /** Bits above the width mean nothing. */
  readonly lanes: bigint[];
  /** The addresses of the instruction that wrote it, and of the one that released it. */
  readonly producer: number;
  releasedBy?: number;
}

/** VT, VU, VM and VN. */
class VectorQueues {
  /** Newest first. A released entry keeps its place. */
  readonly #hands: VectorRegister[][] = vectorHands.map(() => []);

  find(
    source: Pick<VectorSource, "hand" | "distance">,
  ): VectorRegister | undefined {
    return this.#hands[source.hand]?.[source.distance - 1];
  }

  push(hand: number, vector: VectorRegister): void {
    const older = this.#hands[hand]?.slice(0, queueDepth - 1) ?? [];
    this.#hands[hand] = [vector, ...older];
  }

  /** Called at the end of an instruction, which may therefore name a register twice. */
  release(sources: readonly Source[], by: number): void {
    for (const source of releasedOf(sources)) {
      const vector = this.find(source);
      if (vector) vector.releasedBy = by;
    }
  }
}

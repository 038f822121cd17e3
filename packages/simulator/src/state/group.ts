/** The registers of one group of a launch. They last only while the group runs. */
import {
  queueDepth,
  releasedOf,
  type Source,
  type VectorSource,
  vectorHands,
} from "@linx/isa";
import type { Launch } from "./launch.ts";
import { Registers } from "./registers.ts";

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
  readonly lanes: readonly bigint[];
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

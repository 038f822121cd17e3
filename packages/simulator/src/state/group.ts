/** A group's registers, and the world as one of its lanes sees it. */
import {
  type Expression,
  type IntrinsicName,
  type Load,
  type Source,
  type Store,
  sourceName,
} from "@linx/isa";
import { evaluate, type Scope } from "../interpreter/evaluate.ts";
import { callIntrinsic } from "../interpreter/intrinsics.ts";
import type { Launch } from "./launch.ts";
import { windowBits, windowOf } from "./local-space.ts";
import type { Machine } from "./machine.ts";
import { Registers } from "./registers.ts";
import type { FloatState } from "./system.ts";
import { Trap } from "./traps.ts";
import { VectorQueues } from "./vector-queues.ts";

export class GroupState implements Scope {
  /** How many lanes have an iteration. The others never act, whatever the mask says. */
  readonly size: number;
  readonly float: FloatState;
  readonly scalars = new Registers();
  readonly vectors = new VectorQueues();
  mask: bigint;
  /** The lane for which expressions are being evaluated. */
  lane = 0;
  /** If not, lane 0 stands for the whole group. */
  isPerLane = true;

  readonly #machine: Machine;
  readonly #launch: Launch;
  readonly #group: number;

  constructor(machine: Machine, launch: Launch, group: number) {
    this.#machine = machine;
    this.#launch = launch;
    this.#group = group;
    this.float = machine.system.float;
    this.size = launch.grid.sizeOf(group);
    this.mask = BigInt.asIntN(64, (1n << BigInt(this.size)) - 1n);
  }

  /** The mask, without the lanes that have no iteration. */
  get activeLanes(): bigint {
    return BigInt.asUintN(this.size, this.mask);
  }

  isActive(lane: number): boolean {
    return this.mask === -1n || ((this.mask >> BigInt(lane)) & 1n) === 1n;
  }

  /** An instruction's sources must be there to read, even if no lane is active. */
  check(sources: readonly Source[]): void {
    for (const source of sources) {
      if (source.file === "vector") this.vectors.check(source);
      else this.read(source);
    }
  }

  read(source: Source): bigint {
    const { grid, inputs, spaces } = this.#launch;
    switch (source.file) {
      case "vector":
        return this.vectors.read(source, this.lane);
      case "queue":
        return this.scalars.entry(source.queue, source.distance);
      case "counter":
        return BigInt(
          grid.iterationOf(this.#group, this.lane)[source.dimension] as number,
        );
      case "bound":
        return BigInt(grid.bounds[source.dimension] as number);
      case "mask":
        return this.mask;
      case "laneNumber":
        return BigInt(this.lane);
      case "laneCount":
        return BigInt(grid.lanes);
      case "input":
        return inputs[source.index] ?? unbound("A10.1", source);
      case "inputTile":
      case "outputTile": {
        const window = windowOf(source);
        return spaces.local.tiles[window]
          ? BigInt(window) << windowBits
          : unbound("A10.2", source);
      }
      case "ggpr":
        throw new Trap(
          "A10.4",
          `a separated body cannot read ${sourceName(source)}`,
        );
    }
  }

  fromLane(lane: bigint, value: Expression): bigint {
    if (lane < 0n || lane >= this.size) return 0n;

    const own = this.lane;
    this.lane = Number(lane);
    const result = evaluate(value, this);
    this.lane = own;
    return result;
  }

  get #accessor(): number | undefined {
    return this.isPerLane ? this.lane : undefined;
  }

  load(access: Load, address: bigint): bigint {
    const { space, size, signed } = access;
    const value = this.#launch.spaces[space].load(address, size, signed);
    this.#machine.observer?.laneAccess(access, address, this.#accessor, 0n);
    return value;
  }

  store(access: Store, address: bigint, value: bigint): void {
    this.#launch.spaces[access.space].store(address, access.size, value);
    this.#machine.observer?.laneAccess(access, address, this.#accessor, value);
  }

  intrinsic(name: IntrinsicName, operands: bigint[]): bigint {
    return callIntrinsic(this.#machine, name, operands);
  }
}

function unbound(rule: "A10.1" | "A10.2", source: Source): never {
  throw new Trap(
    rule,
    `the body uses ${sourceName(source)}, which its header does not bind`,
  );
}

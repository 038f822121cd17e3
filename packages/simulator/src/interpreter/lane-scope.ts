/** The registers and memory of a group, as expressions see them in its current lane. */
import {
  type Expression,
  type IntrinsicName,
  type Load,
  type Source,
  type Store,
  sourceName,
  violations,
} from "@linx/isa";
import type { RunContext } from "../execute/engine.ts";
import type { Group } from "../state/launch.ts";
import { windowBits, windowOf } from "../state/local-space.ts";
import type { FloatState } from "../state/system.ts";
import { Trap } from "../state/traps.ts";
import { evaluate, type Scope } from "./evaluate.ts";
import { callIntrinsic } from "./intrinsics.ts";

export class LaneScope implements Scope {
  readonly float: FloatState;
  /** The running instruction's requests to memory, and the line of the last. */
  #requests = 0;
  #line = -1;
  readonly #context: RunContext;
  readonly #group: Group;

  constructor(context: RunContext, group: Group) {
    this.float = context.machine.system.float;
    this.#context = context;
    this.#group = group;
  }

  /** Traps unless the source can be read. That holds even if no lane is active. */
  check(source: Source): void {
    if (source.file !== "vector") {
      this.read(source);
      return;
    }

    const vector = this.#group.vectors.find(source);
    if (vector?.releasedBy !== undefined) {
      const violation = violations.releasedVector(sourceName(source));
      throw Trap.of(violation, [vector.releasedBy, "released here"]);
    }
    if (vector && vector.bits !== source.bits) {
      const violation = violations.wrongWidth(
        sourceName(source),
        vector.bits,
        source.bits,
      );
      throw Trap.of(violation, [vector.producer, "written here"]);
    }
  }

  read(source: Source): bigint {
    const { launch, number, lane, mask, scalars, vectors } = this.#group;
    const { grid, inputs, spaces } = launch;
    switch (source.file) {
      case "vector":
        // An entry that nothing wrote is undefined in hardware, and zero here.
        return vectors.find(source)?.lanes[lane] ?? 0n;
      case "queue":
        return scalars.entry(source.queue, source.distance);
      case "counter":
        return BigInt(
          grid.iterationOf(number, lane)[source.dimension] as number,
        );
      case "bound":
        return BigInt(grid.bounds[source.dimension] as number);
      case "mask":
        return mask;
      case "laneNumber":
        return BigInt(lane);
      case "laneCount":
        return BigInt(grid.lanes);
      case "input":
        return inputs[source.index] ?? unbound(source);
      case "inputTile":
      case "outputTile": {
        const window = windowOf(source);
        return spaces.local.tiles[window]
          ? BigInt(window) << windowBits
          : unbound(source);
      }
      case "ggpr":
        throw Trap.of(violations.ggprInBody(sourceName(source)));
    }
  }

  fromLane(lane: bigint, value: Expression): bigint {
    const group = this.#group;
    if (lane < 0n || lane >= group.size) return 0n;

    const own = group.lane;
    group.lane = Number(lane);
    const result = evaluate(value, this);
    group.lane = own;
    return result;
  }

  load(access: Load, address: bigint): bigint {
    const { space, size, signed } = access;
    const value = this.#group.launch.spaces[space].load(address, size, signed);
    this.#announce(access, address, 0n);
    return value;
  }

  store(access: Store, address: bigint, value: bigint): void {
    this.#group.launch.spaces[access.space].store(address, access.size, value);
    this.#announce(access, address, value);
  }

  intrinsic(name: IntrinsicName, operands: bigint[]): bigint {
    return callIntrinsic(this.#context, name, operands);
  }

  /** The requests to memory since the last call. */
  takeRequests(): number {
    const requests = this.#requests;
    this.#requests = 0;
    this.#line = -1;
    return requests;
  }

  #announce(access: Load | Store, address: bigint, stored: bigint): void {
    if (access.space === "global") {
      const line = Math.floor(Number(address) / this.#context.lineBytes);
      if (line !== this.#line) this.#requests += 1;
      this.#line = line;
    }

    const { isPerLane, lane } = this.#group;
    const { notify } = this.#context.observers;
    notify?.laneAccess(access, address, isPerLane ? lane : undefined, stored);
  }
}

function unbound(source: Source): never {
  const isTile = source.file !== "input";
  throw Trap.of(violations.unboundFormals([sourceName(source)], isTile));
}

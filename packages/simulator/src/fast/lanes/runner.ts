/** Runs a launch's groups in translated code, once its body has proved worth translating. */
import type { Body } from "@linx/blocks";
import type { Iteration } from "../../grid.ts";
import type { Launch } from "../../launch.ts";
import type { Machine } from "../../machine.ts";
import { isObserved } from "../../pause.ts";
import {
  type GroupRunner,
  interpretGroups,
} from "../../reference/separated.ts";
import { batchesOf } from "../../schedule.ts";
import type { Tile } from "../../tiles/file.ts";
import type { Host, Translated } from "../host.ts";
import { batch } from "./area.ts";
import { computesFloats, planBody } from "./plan.ts";
import { instructionsPerBeat, translateBody } from "./translate.ts";

/** Interpreting this many iterations costs about as much as interpreting one scalar block. */
const iterationsPerVisit = 2;

interface Translations {
  iterations: number;
  /** By whether the grouping is flat. Undefined where the body cannot be translated. */
  readonly functions: Map<boolean, Translated | undefined>;
}

export class BodyRunner {
  readonly #machine: Machine;
  readonly #host: Host;
  readonly #hotAfter: number;
  /** SIMD has neither rounding modes nor flags. */
  readonly #watchesFloats: boolean;
  readonly #slots: BigInt64Array;
  readonly #words: Uint32Array;
  readonly #bodies = new Map<Body, Translations>();
  #launch: Launch | undefined;

  constructor(
    machine: Machine,
    host: Host,
    hotAfter: number,
    watchesFloats: boolean,
  ) {
    this.#machine = machine;
    this.#host = host;
    this.#hotAfter = hotAfter;
    this.#watchesFloats = watchesFloats;
    this.#slots = new BigInt64Array(machine.memory.wasm.buffer, 0, batch.end);
    this.#words = new Uint32Array(machine.memory.wasm.buffer, 0, 2 * batch.end);
    this.#set(
      batch.groupLimit,
      Math.min(machine.groupLimit, Number.MAX_SAFE_INTEGER),
    );
  }

  readonly run: GroupRunner = (machine, launch) => {
    const { grid, outputs, schedule } = launch;
    const [columns, rows, planes] = grid.bounds;
    // Flat groups that never span two rows are just groups by row.
    const isFlat =
      grid.isFlat && rows * planes > 1 && columns % grid.lanes !== 0;
    const translated = this.#canRun(launch)
      ? this.#translationOf(launch, isFlat)
      : undefined;
    if (!translated) return interpretGroups(machine, launch);

    const slots = this.#slots;
    this.#describe(launch, isFlat ? columns * rows * planes : columns);
    for (const { first, count } of batchesOf(grid.groups, schedule)) {
      this.#setThree(
        batch.counters,
        isFlat ? [grid.firstOf(first), 0, 0] : grid.iterationOf(first, 0),
      );
      this.#set(batch.group, first);
      machine.pulse?.inBody(count, first, launch.body.address);
      translated(count);
    }

    outputs.forEach((_, at) => {
      outputs[at] = slots[batch.outputs + at] as bigint;
    });
    return Number(slots[batch.instructions]);
  };

  /** Translated code checks no formal, tells no observer, watches no reservation, and reduces in the order that it runs. */
  #canRun({ block, schedule, outputs }: Launch): boolean {
    return (
      !block.hasIllegalPath &&
      !isObserved(this.#machine, block) &&
      !this.#machine.memory.reservation &&
      (schedule === "forward" || outputs.length === 0)
    );
  }

  #translationOf(
    { body, grid }: Launch,
    isFlat: boolean,
  ): Translated | undefined {
    const known = this.#bodies.get(body) ?? {
      iterations: 0,
      functions: new Map(),
    };
    this.#bodies.set(body, known);
    known.iterations += grid.groups * grid.lanes;

    const isHot = known.iterations >= this.#hotAfter * iterationsPerVisit;
    if (isHot && !known.functions.has(isFlat))
      known.functions.set(isFlat, this.#translate(body, isFlat));
    return known.functions.get(isFlat);
  }

  #translate(body: Body, isFlat: boolean): Translated | undefined {
    if (this.#watchesFloats && computesFloats(body)) return undefined;

    const runs = planBody(body);
    if (!runs) return undefined;

    const surroundings = {
      memory: this.#machine.memory,
      delegate: this.#host.delegate,
      launch: (): Launch => this.#launch as Launch,
      beat: (group: number, address: number): void =>
        this.#machine.pulse?.inBody(instructionsPerBeat, group, address),
    };
    return this.#host.instantiate(
      translateBody({ runs, entry: body.address, isFlat }, surroundings),
    );
  }

  #describe(launch: Launch, run: number): void {
    const { grid, inputs, outputs, spaces, scratch } = launch;
    const slots = this.#slots;
    this.#launch = launch;

    for (let at = 0; at < inputs.length; at++)
      slots[batch.inputs + at] = inputs[at] as bigint;
    for (let at = 0; at < outputs.length; at++)
      slots[batch.outputs + at] = outputs[at] as bigint;
    this.#setThree(batch.bounds, grid.bounds);
    this.#set(batch.run, run);
    this.#set(batch.lanes, grid.lanes);
    this.#set(batch.instructions, 0);
    this.#set(batch.nextBeat, instructionsPerBeat);
    this.#setTile(batch.scratch, scratch);
    spaces.local.tiles.forEach((tile, window) => {
      this.#setTile(batch.tiles + 2 * window, tile);
    });
  }

  /** As two words: making a BigInt of each number would cost more than a small kernel does. */
  #set(slot: number, value: number): void {
    this.#words[2 * slot] = value;
    this.#words[2 * slot + 1] = value / 2 ** 32;
  }

  #setThree(slot: number, [first, second, third]: Iteration): void {
    this.#set(slot, first);
    this.#set(slot + 1, second);
    this.#set(slot + 2, third);
  }

  #setTile(slot: number, tile: Tile | undefined): void {
    this.#set(slot, tile?.bytes.byteOffset ?? 0);
    this.#set(slot + 1, tile?.bytes.length ?? 0);
  }
}

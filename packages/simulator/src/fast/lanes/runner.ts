/** Runs a launch's groups in translated code, once its body has proved worth translating. */
import type { Body } from "@linx/blocks";
import type { Launch } from "../../launch.ts";
import type { Machine } from "../../machine.ts";
import {
  type GroupRunner,
  interpretGroups,
} from "../../reference/separated.ts";
import { batchesOf } from "../../schedule.ts";
import type { Host, Translated } from "../host.ts";
import { batch } from "./area.ts";
import { planBody } from "./plan.ts";
import { translateBody } from "./translate.ts";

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
  readonly #slots: BigInt64Array;
  readonly #bodies = new Map<Body, Translations>();
  #launch: Launch | undefined;

  constructor(machine: Machine, host: Host, hotAfter: number) {
    this.#machine = machine;
    this.#host = host;
    this.#hotAfter = hotAfter;
    this.#slots = new BigInt64Array(machine.memory.wasm.buffer, 0, batch.end);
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
      this.#fill(
        batch.counters,
        isFlat ? [grid.firstOf(first)] : grid.iterationOf(first, 0),
      );
      slots[batch.group] = BigInt(first);
      translated(count);
    }

    outputs.forEach((_, at) => {
      outputs[at] = slots[batch.outputs + at] as bigint;
    });
    return Number(slots[batch.instructions]);
  };

  /** Translated code checks no formal, watches no reservation, and reduces in the order that it runs. */
  #canRun({ block, schedule, outputs }: Launch): boolean {
    return (
      !block.hasIllegalPath &&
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
    const runs = planBody(body);
    if (!runs) return undefined;

    const surroundings = {
      memory: this.#machine.memory,
      delegate: this.#host.delegate,
      launch: (): Launch => this.#launch as Launch,
    };
    return this.#host.instantiate(
      translateBody({ runs, entry: body.address, isFlat }, surroundings),
    );
  }

  #describe(launch: Launch, run: number): void {
    const { grid, inputs, outputs, spaces, scratch } = launch;
    const slots = this.#slots;
    this.#launch = launch;

    slots.set(inputs, batch.inputs);
    slots.set(outputs, batch.outputs);
    this.#fill(batch.bounds, grid.bounds);
    this.#fill(batch.run, [run]);
    this.#fill(batch.lanes, [grid.lanes]);
    this.#fill(batch.groupLimit, [
      Math.min(this.#machine.groupLimit, Number.MAX_SAFE_INTEGER),
    ]);
    this.#fill(batch.scratchStart, [scratch?.bytes.byteOffset ?? 0]);
    this.#fill(batch.scratchBytes, [scratch?.bytes.length ?? 0]);
    spaces.local.tiles.forEach((tile, window) => {
      this.#fill(batch.tiles + 2 * window, [
        tile?.bytes.byteOffset ?? 0,
        tile?.bytes.length ?? 0,
      ]);
    });
    slots[batch.instructions] = 0n;
  }

  #fill(first: number, values: readonly number[]): void {
    values.forEach((value, at) => {
      this.#slots[first + at] = BigInt(value);
    });
  }
}

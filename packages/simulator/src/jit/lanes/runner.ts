/** Runs a launch's groups in translated code, once its body has proved worth translating. */
import type { Body } from "@linx/blocks";
import { isObserved } from "../../execute/pause.ts";
import { type GroupRunner, interpretGroups } from "../../execute/separated.ts";
import type { Grid, Iteration } from "../../state/grid.ts";
import type { Launch } from "../../state/launch.ts";
import type { Machine } from "../../state/machine.ts";
import { batchesOf } from "../../state/schedule.ts";
import type { Tile } from "../../state/tile-file.ts";
import type { Host, Translated } from "../host.ts";
import { computesFloats, planBody } from "./basic-blocks.ts";
import { batch } from "./layout.ts";
import { Trial } from "./speculation.ts";
import { instructionsPerBeat, translateBody } from "./translate.ts";

/** Interpreting this many iterations costs about as much as interpreting one scalar block. */
const iterationsPerVisit = 2;

interface Translations {
  iterations: number;
  /** By a bit for flat grouping, and one for a trial. Undefined where the body cannot be translated. */
  readonly functions: Map<number, Translated | undefined>;
}

export class BodyRunner {
  readonly #machine: Machine;
  readonly #host: Host;
  readonly #hotAfter: number;
  /** SIMD has neither rounding modes nor flags. */
  readonly #watchesFloats: boolean;
  readonly #slots: BigInt64Array;
  readonly #words: Uint32Array;
  readonly #trial: Trial;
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
    this.#trial = new Trial(machine.memory.wasm.buffer);
    this.#set(
      batch.groupLimit,
      Math.min(machine.groupLimit, Number.MAX_SAFE_INTEGER),
    );
  }

  readonly run: GroupRunner = (machine, launch) =>
    this.#tryTranslated(launch) ?? interpretGroups(machine, launch);

  /** Gives the number of instructions, or nothing if the launch is still to be run. */
  #tryTranslated(launch: Launch): number | undefined {
    const machine = this.#machine;
    const check = machine.screen?.checkOf(launch);
    if (!this.#canRun(launch) || (!check && isObserved(machine, launch.block)))
      return undefined;

    const trial = check && this.#trial;
    const translated = this.#translationOf(launch, trial);
    if (!translated) return undefined;

    const work = (): number => this.#runBatches(launch, translated, trial);
    const instructions = check ? this.#trial.run(launch, check, work) : work();
    if (instructions !== undefined) this.#takeOutputs(launch);
    return instructions;
  }

  /** Translated code checks no formal, watches no reservation, and reduces in the order that it runs. */
  #canRun({ block, schedule, outputs }: Launch): boolean {
    return (
      !block.hasIllegalPath &&
      !this.#machine.memory.reservation &&
      (schedule === "forward" || outputs.length === 0)
    );
  }

  #runBatches(
    launch: Launch,
    translated: Translated,
    trial: Trial | undefined,
  ): number {
    const { grid, schedule, body } = launch;
    const [columns, rows, planes] = grid.bounds;
    const isFlat = spansRows(grid);

    this.#describe(launch, isFlat ? columns * rows * planes : columns);
    for (const { first, count } of batchesOf(grid.groups, schedule)) {
      this.#setThree(
        batch.counters,
        isFlat ? [grid.firstOf(first), 0, 0] : grid.iterationOf(first, 0),
      );
      this.#set(batch.group, first);
      this.#beat(count, first, body.address, trial);
      translated(count);
    }
    return this.#get(batch.instructions);
  }

  /** The log is judged first, since a launch that the host has stopped cannot be run again. */
  #beat(
    work: number,
    group: number,
    address: number,
    trial: Trial | undefined,
  ): void {
    trial?.judge();
    this.#machine.pulse?.inBody(work, group, address);
  }

  #takeOutputs({ outputs }: Launch): void {
    for (let at = 0; at < outputs.length; at++)
      outputs[at] = this.#slots[batch.outputs + at] as bigint;
  }

  #translationOf(
    { body, grid }: Launch,
    trial: Trial | undefined,
  ): Translated | undefined {
    let known = this.#bodies.get(body);
    if (!known) {
      known = { iterations: 0, functions: new Map() };
      this.#bodies.set(body, known);
    }
    known.iterations += grid.groups * grid.lanes;

    const isFlat = spansRows(grid);
    const variant = (isFlat ? 1 : 0) + (trial ? 2 : 0);
    const isHot = known.iterations >= this.#hotAfter * iterationsPerVisit;
    if (isHot && !known.functions.has(variant))
      known.functions.set(variant, this.#translate(body, isFlat, trial));
    return known.functions.get(variant);
  }

  #translate(
    body: Body,
    isFlat: boolean,
    trial: Trial | undefined,
  ): Translated | undefined {
    if (this.#watchesFloats && computesFloats(body)) return undefined;

    const runs = planBody(body);
    if (!runs) return undefined;

    const surroundings = {
      memory: this.#machine.memory,
      delegate: this.#host.delegate,
      launch: (): Launch => this.#launch as Launch,
      beat: (group: number, address: number): void =>
        this.#beat(instructionsPerBeat, group, address, trial),
      trial,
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

  #get(slot: number): number {
    const high = this.#words[2 * slot + 1] as number;
    return high * 2 ** 32 + (this.#words[2 * slot] as number);
  }

  #setThree(slot: number, values: Iteration): void {
    for (let at = 0; at < 3; at++) this.#set(slot + at, values[at] as number);
  }

  /** The high words are always zero. */
  #setTile(slot: number, tile: Tile | undefined): void {
    this.#words[2 * slot] = tile?.bytes.byteOffset ?? 0;
    this.#words[2 * slot + 2] = tile?.bytes.length ?? 0;
  }
}

/** Flat groups that never span two rows are just groups by row. */
function spansRows({
  isFlat,
  bounds: [columns, rows, planes],
  lanes,
}: Grid): boolean {
  return isFlat && rows * planes > 1 && columns % lanes !== 0;
}

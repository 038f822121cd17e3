/** Runs the groups of a launch in translated code, once its body is hot. */
import type { Body } from "@linx/blocks";
import { memoize } from "@linx/isa";
import { batchesOf, type Grid, type Iteration } from "../../state/grid.ts";
import type { Launch } from "../../state/launch.ts";
import type { Tile } from "../../state/tile-file.ts";
import { isResumable } from "../../system/saved-block.ts";
import type { JitContext, Translated } from "../host.ts";
import { basicBlocksOf, computesFloats } from "./basic-blocks.ts";
import { batch } from "./layout.ts";
import { Speculation } from "./speculation.ts";
import { BodyTranslator, instructionsPerPoll } from "./translate.ts";

/** Interpreting this many iterations costs about as much as interpreting one scalar block. */
const iterationsPerVisit = 2;

interface Translations {
  iterations: number;
  /**
   * By variant: bit 0 for flat grouping, and bit 1 for speculation. Undefined where the body
   * cannot be translated.
   */
  readonly functions: Map<number, Translated | undefined>;
}

export class BodyRunner {
  readonly #context: JitContext;
  readonly #slots: BigInt64Array;
  readonly #words: Uint32Array;
  readonly #speculation: Speculation;
  readonly #translationsOf = memoize(
    (_: Body): Translations => ({ iterations: 0, functions: new Map() }),
  );
  #launch: Launch | undefined;

  constructor(context: JitContext) {
    const { buffer } = context.machine.memory.wasm;
    this.#context = context;
    this.#slots = new BigInt64Array(buffer, 0, batch.end);
    this.#words = new Uint32Array(buffer, 0, 2 * batch.end);
    this.#speculation = new Speculation(buffer);
    this.#set(
      batch.groupLimit,
      Math.min(context.groupLimit, Number.MAX_SAFE_INTEGER),
    );
  }

  /** Returns the number of instructions, or undefined if the launch is left to the interpreter. */
  tryToRun(launch: Launch): number | undefined {
    if (!this.#canRun(launch)) return undefined;

    const { observers } = this.#context;
    const guard = observers.guardFor(launch);
    if (!guard && observers.need(launch.block)) return undefined;

    const speculation = guard && this.#speculation;
    const translated = this.#translationOf(launch, speculation);
    if (!translated) return undefined;

    const work = (): number =>
      this.#runBatches(launch, translated, speculation);
    const instructions = guard
      ? this.#speculation.run(launch, guard, work)
      : work();
    if (instructions !== undefined) this.#takeOutputs(launch);
    return instructions;
  }

  /**
   * Translated code does not count, check formals, roll back, resume or end a reservation, and it reduces
   * in the order in which it runs.
   */
  #canRun(launch: Launch): boolean {
    const { machine } = this.#context;
    const { block, schedule, outputs } = launch;
    return (
      !launch.counts &&
      !block.hasIllegalPath &&
      !block.bindings.isAtomic &&
      !isResumable(machine, launch) &&
      !machine.memory.reservation &&
      (schedule === "forward" || outputs.length === 0)
    );
  }

  #runBatches(
    launch: Launch,
    translated: Translated,
    speculation: Speculation | undefined,
  ): number {
    const { grid, schedule, body } = launch;
    const [columns, rows, planes] = grid.bounds;
    const isFlat = spansRows(grid);

    this.#passArguments(launch, isFlat ? columns * rows * planes : columns);
    for (const { first, count } of batchesOf(grid.groups, schedule)) {
      this.#setThree(
        batch.counters,
        isFlat ? [grid.firstOf(first), 0, 0] : grid.iterationOf(first, 0),
      );
      this.#set(batch.group, first);
      this.#safepoint(count, first, body.address, speculation);
      translated(count);
    }
    return this.#get(batch.instructions);
  }

  /** The log is checked first, since a launch that the host has stopped cannot be run again. */
  #safepoint(
    work: number,
    group: number,
    address: number,
    speculation: Speculation | undefined,
  ): void {
    speculation?.checkLog();
    this.#context.safepoints.inBody(work, group, address);
  }

  #takeOutputs({ outputs }: Launch): void {
    for (let at = 0; at < outputs.length; at++)
      outputs[at] = this.#slots[batch.outputs + at] as bigint;
  }

  #translationOf(
    { body, grid }: Launch,
    speculation: Speculation | undefined,
  ): Translated | undefined {
    const known = this.#translationsOf(body);
    known.iterations += grid.groups * grid.lanes;

    const isFlat = spansRows(grid);
    const variant = (isFlat ? 1 : 0) + (speculation ? 2 : 0);
    const isHot =
      known.iterations >= this.#context.hotAfter * iterationsPerVisit;
    if (isHot && !known.functions.has(variant))
      known.functions.set(variant, this.#translate(body, isFlat, speculation));
    return known.functions.get(variant);
  }

  #translate(
    body: Body,
    isFlat: boolean,
    speculation: Speculation | undefined,
  ): Translated | undefined {
    const { machine, host, floatFlags } = this.#context;
    // SIMD has neither rounding modes nor flags.
    if (floatFlags && computesFloats(body)) return undefined;

    const blocks = basicBlocksOf(body);
    if (!blocks) return undefined;

    const runtime = {
      memory: machine.memory,
      addHelper: host.addHelper,
      launch: (): Launch => this.#launch as Launch,
      safepoint: (group: number, address: number): void =>
        this.#safepoint(instructionsPerPoll, group, address, speculation),
      speculation,
    };
    const shape = { blocks, entry: body.address, isFlat };
    return host.instantiate(new BodyTranslator(shape, runtime).codeSection());
  }

  #passArguments(launch: Launch, rowLength: number): void {
    const { grid, inputs, outputs, spaces, scratch } = launch;
    const slots = this.#slots;
    this.#launch = launch;

    for (let at = 0; at < inputs.length; at++)
      slots[batch.inputs + at] = inputs[at] as bigint;
    for (let at = 0; at < outputs.length; at++)
      slots[batch.outputs + at] = outputs[at] as bigint;
    this.#setThree(batch.bounds, grid.bounds);
    this.#set(batch.rowLength, rowLength);
    this.#set(batch.lanes, grid.lanes);
    this.#set(batch.instructions, 0);
    this.#set(batch.nextPoll, instructionsPerPoll);
    this.#setTile(batch.scratch, scratch);
    spaces.local.tiles.forEach((tile, window) => {
      this.#setTile(batch.tiles + 2 * window, tile);
    });
  }

  /** Writes a slot as two words, since making a BigInt of each number would cost more than a small kernel does. */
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

  /** Writes a tile's offset and size into two slots, whose high words stay zero. */
  #setTile(slot: number, tile: Tile | undefined): void {
    this.#words[2 * slot] = tile?.bytes.byteOffset ?? 0;
    this.#words[2 * slot + 2] = tile?.bytes.length ?? 0;
  }
}

/** Whether a group may span two rows. If none does, flat grouping is the same as grouping by row. */
function spansRows({ isFlat, bounds, lanes }: Grid): boolean {
  const [columns, rows, planes] = bounds;
  return isFlat && rows * planes > 1 && columns % lanes !== 0;
}

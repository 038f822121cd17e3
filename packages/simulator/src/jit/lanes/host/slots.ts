/** The host's view of the slots through which it talks to a translated body. */
import type { BodyCounts } from "../../../state/body-counts.ts";
import type { Grid } from "../../../state/grid.ts";
import type { Launch } from "../../../state/launch.ts";
import { firstOutputWindow, windowCount } from "../../../state/local-space.ts";
import type { Tile } from "../../../state/tile-file.ts";
import { tileCounters } from "../../layout.ts";
import { area, longestStrip, slot } from "../layout.ts";
import type { Counters } from "../passes/counts.ts";

export class Slots {
  readonly values: BigInt64Array;
  readonly #words: Uint32Array;

  constructor(buffer: ArrayBuffer) {
    this.values = new BigInt64Array(buffer, 0, area.buffers / 8);
    this.#words = new Uint32Array(buffer, 0, tileCounters.end / 4);
    for (let lane = 0; lane < longestStrip; lane++)
      this.#words[area.laneNumbers / 4 + lane] = lane;
  }

  /** Writes a slot as two words, since making a BigInt of each number would cost more than a small kernel does. */
  set(at: number, value: number): void {
    this.#words[2 * at] = value;
    this.#words[2 * at + 1] = value / 2 ** 32;
  }

  get(at: number): number {
    const high = this.#words[2 * at + 1] as number;
    return high * 2 ** 32 + (this.#words[2 * at] as number);
  }

  /** Reads a slot, and zeroes it. */
  take(at: number): number {
    const value = this.get(at);
    this.set(at, 0);
    return value;
  }

  describe(launch: Launch): void {
    const { grid, inputs, spaces, scratch } = launch;
    for (let at = 0; at < inputs.length; at++)
      this.values[slot.inputs + at] = inputs[at] as bigint;
    this.giveOutputs(launch);
    this.#setThree(slot.bounds, grid.bounds);
    this.set(slot.rowLength, grid.rowLength);
    this.describeTiles(spaces.local.inputs, spaces.local.outputs, scratch);
  }

  describeTiles(
    inputs: readonly Tile[],
    outputs: readonly (Tile | undefined)[],
    scratch: Tile | undefined,
  ): void {
    this.#setTile(slot.scratch, scratch);
    this.#setWindows(1, firstOutputWindow, inputs);
    this.#setWindows(firstOutputWindow, windowCount, outputs);
  }

  /** Prepares a call that starts at `group`, and stops before `end` at the latest. */
  seek(grid: Grid, group: number, end: number): void {
    this.set(slot.group, group);
    this.set(slot.endGroup, end);
    this.set(slot.instructions, 0);

    this.#setThree(
      slot.counters,
      grid.spansRows ? [grid.firstOf(group), 0, 0] : grid.iterationOf(group, 0),
    );
  }

  /** Whether scalar code has just left a launch to the host. */
  takeUnderway(): boolean {
    return this.take(slot.isUnderway) > 0;
  }

  giveOutputs({ outputs }: Launch): void {
    for (let at = 0; at < outputs.length; at++)
      this.values[slot.outputs + at] = outputs[at] as bigint;
  }

  takeOutputs({ outputs }: Launch): void {
    for (let at = 0; at < outputs.length; at++)
      outputs[at] = this.values[slot.outputs + at] as bigint;
  }

  /** Empties the counters into `counts`. */
  takeCounts({ first, all }: Counters, counts: BodyCounts): void {
    all.forEach((counter, number) => {
      const amount = this.take(area.counters / 8 + first + number);
      if (amount > 0) counter(counts, amount);
    });
  }

  #setThree(first: number, values: readonly number[]): void {
    for (let at = 0; at < 3; at++) this.set(first + at, values[at] as number);
  }

  #setWindows(
    first: number,
    end: number,
    tiles: readonly (Tile | undefined)[],
  ): void {
    for (let at = 0; first + at < end; at++) {
      const tile = at < tiles.length ? tiles[at] : undefined;
      this.#setTile(slot.tiles + 2 * (first + at), tile);
    }
  }

  /** Writes a tile's offset and size into two slots, whose high words stay zero. */
  #setTile(at: number, tile: Tile | undefined): void {
    this.#words[2 * at] = tile?.offset ?? 0;
    this.#words[2 * at + 2] = tile?.size ?? 0;
  }
}

/** A proof's part for tiles: the bytes that it needs written in each input, and those that it leaves written in each output. */
import type { Body } from "@linx/blocks";
import type { DataType } from "@linx/isa";
import type { Launch } from "../../../state/launch.ts";
import { firstOutputWindow, windowBits } from "../../../state/local-space.ts";
import type { AddressRange } from "../../../state/memory.ts";
import type { Tile } from "../../../state/tile-file.ts";
import { heldBy, readsAsHeld } from "../tile-types.ts";
import { WrittenBytes, writtenOf } from "../unwritten-bytes.ts";
import { type Footprint, hullOf, runsOf } from "./footprints.ts";
import type { Premises } from "./premises.ts";

const windowBytes = 2 ** Number(windowBits);

export function tileOf(
  { spaces }: Launch,
  { start }: AddressRange,
): Tile | undefined {
  return spaces.local.tiles[Math.floor(start / windowBytes)];
}

interface Run extends AddressRange {
  readonly window: number;
}

export class TileProof {
  readonly #body: Body;
  readonly #needed: Run[] = [];
  /** By formal. All the launches that the proof covers share them. */
  readonly #written: (WrittenBytes | undefined)[] = [];
  /** Those of the last inputs that the body was found to suit. */
  #types: readonly (DataType | undefined)[] = [];

  constructor(body: Body) {
    this.#body = body;
  }

  /** Returns a range to which the footprint keeps, or undefined if it cannot tell what is written. */
  add(
    footprint: Footprint,
    launch: Launch,
    premises: Premises,
  ): AddressRange | undefined {
    const { op, address, isSure, isReload } = footprint;
    const hull = hullOf(footprint);
    const tile = tileOf(launch, hull);
    const window = Math.floor(hull.start / windowBytes);
    const origin = window * windowBytes;
    if (
      !tile ||
      hull.end - origin > tile.bytes.length ||
      !premises.rangeOf(address)
    )
      return undefined;

    const runs = (): Run[] => {
      premises.pin(address.origin);
      for (const [{ last }] of address.variables) premises.pin(last);
      return runsOf(footprint).map(({ start, end }) => ({
        window,
        start: start - origin,
        end: end - origin,
      }));
    };
    if (window < firstOutputWindow) {
      if (op === "store") return undefined;
      for (const run of runs()) this.#needed.push(run);
    } else if (op === "load") {
      if (!isReload) return undefined;
    } else if (!tile.isScratch) {
      if (!isSure || !address.variables.every(([{ isDense }]) => isDense))
        return undefined;

      const formal = window - firstOutputWindow;
      const written = this.#written[formal] ?? new WrittenBytes(tile);
      for (const { start, end } of runs()) written.add(start, end);
      this.#written[formal] = written;
    }
    return hull;
  }

  /** As `Proof.admits`. */
  admits(
    inputs: readonly Tile[],
    outputs: readonly (Tile | undefined)[],
  ): boolean {
    for (const { window, start, end } of this.#needed)
      if (!writtenOf(inputs[window - 1] as Tile).has(start, end)) return false;

    if (inputs.some((tile, at) => heldBy(tile) !== this.#types[at])) {
      if (!readsAsHeld(this.#body, inputs)) return false;
      this.#types = inputs.map(heldBy);
    }

    for (let at = 0; at < this.#written.length; at++) {
      const tile = outputs[at];
      if (tile) tile.written = this.#written[at];
    }
    return true;
  }
}

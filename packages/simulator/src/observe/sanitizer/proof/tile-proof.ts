/** A proof's part for tiles: the bytes that it needs written in each input, and those that it leaves written in each output. */
import type { Body } from "@linx/blocks";
import type { DataType } from "@linx/isa";
import type { Launch } from "../../../state/launch.ts";
import { firstOutputWindow, windowBits } from "../../../state/local-space.ts";
import type { AddressRange } from "../../../state/memory.ts";
import type { Tile } from "../../../state/tile-file.ts";
import { heldBy, readsAsHeld } from "../tile-types.ts";
import { writtenOf } from "../unwritten-bytes.ts";
import { WrittenBytes } from "../written-bytes.ts";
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
    const { op, address, isExact, isReload } = footprint;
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

    const isInput = window < firstOutputWindow;
    if (!isInput && op === "load") return isReload ? hull : undefined;
    if (tile.isScratch) return hull;

    const isKnown = isInput ? op === "load" : isExact;
    const runs = isKnown ? runsOf(footprint, premises) : undefined;
    if (!runs) return undefined;

    const formal = window - firstOutputWindow;
    for (const { start, end } of runs) {
      if (isInput) {
        this.#needed.push({ window, start: start - origin, end: end - origin });
      } else {
        this.#written[formal] ??= new WrittenBytes(tile.bytes.length);
        this.#written[formal].add(start - origin, end - origin);
      }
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

/** A proof's part for tiles: the bytes that it needs written in each input, and those that it leaves written in each output. */
import type { Launch } from "../../../state/launch.ts";
import { firstOutputWindow, windowBits } from "../../../state/local-space.ts";
import type { AddressRange } from "../../../state/memory.ts";
import type { Tile } from "../../../state/tile-file.ts";
import { type UnwrittenBytes, WrittenBytes } from "../unwritten-bytes.ts";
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
  readonly #unwritten: UnwrittenBytes;
  readonly #needed: Run[] = [];
  /** By window. All the launches that the proof covers share them. */
  readonly #written = new Map<number, WrittenBytes>();

  constructor(unwritten: UnwrittenBytes) {
    this.#unwritten = unwritten;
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

      const written = this.#written.get(window) ?? new WrittenBytes(tile);
      for (const { start, end } of runs()) written.add(start, end);
      this.#written.set(window, written);
    }
    return hull;
  }

  findsWritten(inputs: readonly Tile[]): boolean {
    for (const { window, start, end } of this.#needed)
      if (
        !this.#unwritten.writtenOf(inputs[window - 1] as Tile).has(start, end)
      )
        return false;
    return true;
  }

  markWritten(outputs: readonly (Tile | undefined)[]): void {
    for (const [window, written] of this.#written)
      this.#unwritten.adopt(
        outputs[window - firstOutputWindow] as Tile,
        written,
      );
  }
}

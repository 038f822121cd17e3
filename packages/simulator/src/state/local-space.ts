/**
 * The address space in which a body sees its tiles. Each formal has a window of its own, 4 GiB
 * from the next, so that an overrun cannot land in a neighbour. Byte 16 of the first input tile is
 * at 0x1_0000_0010.
 */
import { hex, sizeText } from "@linx/diagnostics";
import { viewOf } from "@linx/elf";
import {
  formalCounts,
  inputTileNames,
  type LaneRules,
  outputTileNames,
  type Source,
} from "@linx/isa";
import { type AccessKind, extended, readBits, writeBits } from "./memory.ts";
import type { Tile } from "./tile-file.ts";
import { Trap } from "./traps.ts";

export const windowBits = 32n;

/** Indexed by the high 32 bits of an address. Window 0 is never bound, so that a null pointer faults. */
const windowNames = ["", ...inputTileNames, ...outputTileNames];
export const windowCount = windowNames.length;
export const firstOutputWindow = 1 + formalCounts.inputTiles;

const unbound = windowNames.map((): Tile | undefined => undefined);

export function windowOf(
  formal: Extract<Source, { file: "inputTile" | "outputTile" }>,
): number {
  return formal.index + (formal.file === "inputTile" ? 1 : firstOutputWindow);
}

/** A byte of one of a block's tiles. */
export interface TileOffset {
  readonly tile: Tile;
  readonly formal: string;
  readonly offset: number;
}

export class LocalSpace {
  /** By window. */
  readonly tiles: readonly (Tile | undefined)[];
  readonly inputs: readonly Tile[];
  readonly outputs: readonly (Tile | undefined)[];
  readonly #rules: LaneRules;

  constructor(
    inputs: readonly Tile[],
    outputs: readonly (Tile | undefined)[],
    rules: LaneRules,
  ) {
    const tiles = unbound.slice();
    inputs.forEach((tile, at) => {
      tiles[1 + at] = tile;
    });
    outputs.forEach((tile, at) => {
      tiles[firstOutputWindow + at] = tile;
    });

    this.tiles = tiles;
    this.inputs = inputs;
    this.outputs = outputs;
    this.#rules = rules;
  }

  load(address: bigint, size: number, signed: boolean): bigint {
    const { tile, offset } = this.locate(address, size, "load");
    return extended(readBits(viewOf(tile.bytes), offset, size), size, signed);
  }

  store(address: bigint, size: number, value: bigint): void {
    const { tile, offset } = this.locate(address, size, "store");
    writeBits(viewOf(tile.bytes), offset, size, value);
  }

  roleOf(tile: Tile): "input" | "output" | "scratch" {
    if (tile.isScratch) return "scratch";
    return this.outputs.includes(tile) ? "output" : "input";
  }

  locate(address: bigint, size: number, access: AccessKind): TileOffset {
    // Round to the nearest window, so that an underrun is reported as a negative offset.
    const window = Number((address + (1n << (windowBits - 1n))) >> windowBits);
    const offset = Number(BigInt.asIntN(Number(windowBits), address));
    const tile = this.tiles[window];
    const formal = tile?.isScratch ? "ts" : (windowNames[window] ?? "");

    const rule =
      access === "load" ? this.#rules.localLoad : this.#rules.localStore;
    const outside = (message: string): Trap =>
      new Trap(rule, message).raising("range", address);

    if (!tile) {
      throw outside(
        `this local ${access} is at ${hex(BigInt.asUintN(64, address))}, in none of the block's tiles`,
      );
    }
    if (access === "store" && window < firstOutputWindow) {
      throw outside(`this local store goes to ${formal}, which is an input`);
    }
    if (offset < 0 || offset + size > tile.bytes.length) {
      const message = `this local ${access} is at byte ${offset} of ${formal}, which has ${sizeText(tile.bytes.length)}`;
      throw outside(message);
    }
    return { tile, formal, offset };
  }
}

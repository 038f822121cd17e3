/** What separated blocks and tile blocks do alike: find their tiles, make room, and commit. */
import type { Bindings, Block } from "@linx/blocks";
import { sizeText } from "@linx/diagnostics";
import {
  type TileInput,
  type TileOutput,
  tileHands,
  tileLimits,
  tileName,
} from "@linx/isa";
import type { Finding } from "../finding.ts";
import { tileMark } from "../tiles/call.ts";
import type { TileFacts } from "../tiles/facts.ts";
import {
  type LiveTile,
  liveBytesOf,
  type MissingTile,
  pushed,
  slotOf,
  type Tiles,
  unknownTiles,
  withSlot,
  withUnknownHand,
} from "./hands.ts";

/** One pass through a block. After a finding it forgets what the mistake has spoiled. */
export class TileMoves {
  readonly findings: Finding[] = [];
  readonly #block: Block;
  readonly #bindings: Bindings;
  #tiles: Tiles;

  constructor(block: Block, bindings: Bindings, tiles: Tiles) {
    this.#block = block;
    this.#bindings = bindings;
    this.#tiles = tiles;
  }

  /** B7. A tile that is missing or unknown is a gap. */
  readInputs(): (LiveTile | undefined)[] {
    return this.#bindings.inputTiles.map((input, index) => {
      const slot = slotOf(this.#tiles, input);
      if (!slot || slot.isLive) return slot;

      this.findings.push(this.#missingInput(input, index, slot));
      // A tile too few puts every older one of its hand at another distance.
      this.#tiles =
        slot.releasedBy === undefined
          ? withUnknownHand(this.#tiles, input.hand)
          : withSlot(this.#tiles, input, undefined);
      return undefined;
    });
  }

  /** A9.6. Reading ACC frees it, unless the block writes it again. */
  readAccumulator(): LiveTile | undefined {
    const { address } = this.#block;
    const { accumulator } = this.#tiles;
    const freed = { isLive: false, releasedBy: address } as const;

    if (accumulator && !accumulator.isLive) {
      this.findings.push(missingAccumulator(address, accumulator));
      this.#tiles = { ...this.#tiles, accumulator: undefined };
      return undefined;
    }
    this.#tiles = { ...this.#tiles, accumulator: freed };
    return accumulator;
  }

  /** A tile that was made wrongly is one mistake, however many blocks read it. */
  forgetMisread(faults: readonly Finding[]): void {
    const blamed = faults
      .filter(({ isAdvice }) => !isAdvice)
      .flatMap(({ marks: [, ...causes] }) => causes.map(([at]) => at));

    for (const input of this.#bindings.inputTiles) {
      const slot = slotOf(this.#tiles, input);
      if (slot?.isLive && slot.facts && blamed.includes(slot.facts.producer))
        this.#tiles = withSlot(this.#tiles, input, {
          ...slot,
          facts: undefined,
        });
    }
  }

  /** `results` are by output, as far as they are known. */
  commit(
    outputs: readonly (TileOutput | undefined)[],
    results: readonly (TileFacts | undefined)[],
  ): Tiles {
    // Outputs get their room while the inputs are still live.
    const overflow = this.#checkRoom(outputs);
    if (overflow) {
      this.findings.push(overflow);
      return unknownTiles;
    }

    let tiles = this.#tiles;
    const released = {
      isLive: false,
      releasedBy: this.#block.address,
    } as const;
    for (const input of this.#bindings.inputTiles) {
      if (!input.reuse) tiles = withSlot(tiles, input, released);
    }

    outputs.forEach((output, at) => {
      if (!output || output.to === "s") return;
      const tile: LiveTile = {
        isLive: true,
        size: output.bytes,
        facts: results[at],
      };
      tiles =
        output.to === "acc"
          ? { ...tiles, accumulator: tile }
          : pushed(tiles, tileHands.indexOf(output.to), tile);
    });
    return tiles;
  }

  #checkRoom(
    outputs: readonly (TileOutput | undefined)[],
  ): Finding | undefined {
    let live = liveBytesOf(this.#tiles);
    for (const output of outputs) {
      if (!output || output.to === "s" || output.to === "acc") continue;
      if (live + output.bytes > tileLimits.live) {
        return {
          code: "tile-size",
          message: `there is no room for a tile of ${sizeText(output.bytes)}: ${sizeText(live)} of ${sizeText(tileLimits.live)} are live`,
          marks: [[this.#block.address]],
          help: "a tile is live until a block that reads it without `.reuse` has ended",
        };
      }
      live += output.bytes;
    }
    return undefined;
  }

  #missingInput(
    input: TileInput,
    index: number,
    { releasedBy }: MissingTile,
  ): Finding {
    const name = tileName(input);
    const mark = tileMark({ block: this.#block }, "inputs", index);
    if (releasedBy === undefined) {
      return {
        code: "B7",
        message: `no block has made the tile ${name}`,
        marks: [mark],
        help: "#1 is the newest tile of its hand, and each output to the hand moves the others back by one",
      };
    }

    const isOwn = releasedBy === this.#block.address;
    return {
      code: "B7",
      message: `the tile ${name} is read after its release`,
      marks: isOwn
        ? [[mark[0], "this block released it when it last ran", mark[2]]]
        : [mark, [releasedBy, "released by this block"]],
      help: "a read releases its tile unless it says `.reuse`, and a released tile keeps its place in the hand",
    };
  }
}

function missingAccumulator(
  address: number,
  { releasedBy }: MissingTile,
): Finding {
  if (releasedBy === undefined) {
    return {
      code: "A9.6",
      message: "this block reads ACC, which no product has written",
      marks: [[address]],
      help: "start the sums with a product that has no `.ACC`",
    };
  }
  return {
    code: "A9.6",
    message: "this block reads ACC, which ACCCVT has freed",
    marks:
      releasedBy === address
        ? [[address, "this block freed it when it last ran"]]
        : [[address], [releasedBy, "freed by this block"]],
    help: "move ACC out once, after the last product; the next product then has no `.ACC`",
  };
}

/** The rules on the lifetimes of tiles and ACC, for separated blocks and tile blocks alike. */

import type { Bindings, Block, Finding, Mark } from "@linx/blocks";
import { sizeText } from "@linx/diagnostics";
import {
  type TileInput,
  type TileOutput,
  tileHands,
  tileLimits,
  tileName,
  violations,
} from "@linx/isa";
import { type TileFacts, tileMark } from "@linx/tile-model";
import {
  type LiveTile,
  type MissingTile,
  type TileState,
  unknownTiles,
} from "./tile-state.ts";

/** One run of a block. After a finding, the tiles concerned become unknown, to avoid cascading errors. */
export class TileLifetimes {
  readonly findings: Finding[] = [];
  readonly #block: Block;
  readonly #bindings: Bindings;
  readonly #tiles: TileState;
  readonly #released: MissingTile;

  constructor(block: Block, bindings: Bindings, tiles: TileState) {
    this.#block = block;
    this.#bindings = bindings;
    this.#tiles = tiles.copy();
    this.#released = { isLive: false, releasedBy: block.address };
  }

  /** B7. Undefined for a tile that is missing or unknown. */
  readInputs(): (LiveTile | undefined)[] {
    return this.#bindings.inputTiles.map((input, index) => {
      const slot = this.#tiles.read(input);
      if (!slot || slot.isLive) return slot;

      this.findings.push(this.#missingInput(input, index, slot));
      // If a push is missing, every older tile of the hand is at another distance than was meant.
      if (slot.releasedBy === undefined) this.#tiles.forgetHand(input.hand);
      else this.#tiles.write(input, undefined);
      return undefined;
    });
  }

  /** A9.6. Reading ACC frees it, unless the block writes it again. */
  readAccumulator(): LiveTile | undefined {
    const { accumulator } = this.#tiles;
    if (accumulator && !accumulator.isLive) {
      this.findings.push(this.#missingAccumulator(accumulator));
      this.#tiles.accumulator = undefined;
      return undefined;
    }
    this.#tiles.accumulator = this.#released;
    return accumulator;
  }

  /** Forgets what an input holds if a finding blames its producer, so that later readers are silent. */
  forgetMisread(fault: Finding): void {
    if (fault.isAdvice) return;

    const blamed = fault.marks.slice(1).map(([address]) => address);
    for (const input of this.#bindings.inputTiles) {
      const slot = this.#tiles.read(input);
      if (slot?.isLive && slot.facts && blamed.includes(slot.facts.producer))
        this.#tiles.write(input, { ...slot, facts: undefined });
    }
  }

  /** Releases the inputs and pushes the outputs. `results` are by output, as far as they are known. */
  commit(
    outputs: readonly (TileOutput | undefined)[],
    results: readonly (TileFacts | undefined)[],
    isAllowed: (finding: Finding) => boolean,
  ): TileState {
    // Outputs get their room while the inputs are still live.
    const overflow = this.#checkRoom(outputs);
    if (overflow && !isAllowed(overflow)) {
      this.findings.push(overflow);
      return unknownTiles;
    }

    const tiles = this.#tiles;
    for (const input of this.#bindings.inputTiles) {
      if (!input.reuse) tiles.write(input, this.#released);
    }

    outputs.forEach((output, at) => {
      if (!output || output.to === "s") return;
      const facts = results[at];
      const tile: LiveTile = { isLive: true, size: output.bytes, facts };
      if (output.to === "acc") tiles.accumulator = tile;
      else tiles.push(tileHands.indexOf(output.to), tile);
    });
    return tiles;
  }

  #checkRoom(
    outputs: readonly (TileOutput | undefined)[],
  ): Finding | undefined {
    let live = this.#tiles.liveBytes;
    for (const output of outputs) {
      if (!output || output.to === "s" || output.to === "acc") continue;
      if (live + output.bytes > tileLimits.live) {
        return {
          ...violations.noRoom(sizeText(output.bytes), sizeText(live)),
          marks: [[this.#block.address]],
          cause: "live tiles",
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
    const mark = tileMark(this.#block, "inputs", index);
    if (releasedBy === undefined)
      return { ...violations.missingTile(name), marks: [mark] };

    const marks = this.#afterRelease(mark, releasedBy, "released");
    return { ...violations.releasedTile(name), marks };
  }

  #missingAccumulator({ releasedBy }: MissingTile): Finding {
    const mark: Mark = [this.#block.address];
    if (releasedBy === undefined)
      return { ...violations.missingAccumulator(), marks: [mark] };

    const marks = this.#afterRelease(mark, releasedBy, "freed");
    return { ...violations.freedAccumulator(), marks };
  }

  #afterRelease(read: Mark, by: number, verb: string): Finding["marks"] {
    return by === this.#block.address
      ? [[read[0], `this block ${verb} it when it last ran`, read[2]]]
      : [read, [by, `${verb} by this block`]];
  }
}

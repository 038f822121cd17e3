/** The running group of a separated block: its lanes, its queues and its formals. */
import {
  inputTileNames,
  outputTileNames,
  queueDepth,
  vectorHands,
} from "@linx/isa";
import {
  type Grid,
  type Group,
  type VectorRegister,
  windowOf,
} from "@linx/simulator";
import { lanePlaces, type Place, tileStorage } from "./places.ts";
import { type TileView, viewOfTile } from "./tile-view.ts";

export interface VectorView extends VectorRegister {
  /** Such as `vt#1`. */
  readonly name: string;
  readonly placeOf: (lane: number) => Place;
}

const distances = Array.from({ length: queueDepth }, (_, at) => at + 1);

export class GroupView {
  readonly number: number;
  /** How the block's iterations are cut into groups and lanes. */
  readonly grid: Grid;
  /** How many lanes have an iteration. */
  readonly size: number;
  readonly mask: bigint;
  /** RI, and RO as far as it has been reduced. */
  readonly inputs: readonly bigint[];
  readonly outputs: readonly bigint[];

  readonly #group: Group;

  constructor(group: Group) {
    const { number, launch, size, mask } = group;
    this.number = number;
    this.grid = launch.grid;
    this.size = size;
    this.mask = BigInt.asUintN(64, mask);
    this.inputs = launch.inputs;
    this.outputs = [...launch.outputs];
    this.#group = group;
  }

  isActive(lane: number): boolean {
    return lane < this.size && this.#group.isActive(lane);
  }

  /** Those that have been written, by hand and then newest first. */
  vectors(): VectorView[] {
    const { vectors } = this.#group;
    return vectorHands.flatMap((name, hand) =>
      distances.flatMap((distance) => {
        const vector = vectors.find({ hand, distance });
        return vector
          ? {
              name: `${name}#${distance}`,
              placeOf: lanePlaces(hand, distance),
              ...vector,
            }
          : [];
      }),
    );
  }

  /** The tiles that the header binds, by their formals. */
  tiles(): TileView[] {
    const { tiles } = this.#group.launch.spaces.local;
    const bound = (
      file: "inputTile" | "outputTile",
      names: readonly string[],
    ): TileView[] =>
      names.flatMap((name, index) => {
        const window = windowOf({ file, index });
        const tile = tiles[window];
        if (!tile) return [];
        // After a trap the outputs are released, but their bytes are still there.
        const live = { ...tile, releasedBy: undefined };
        return viewOfTile(
          tile.isScratch ? "ts" : name,
          live,
          tileStorage(window),
        );
      });
    return [
      ...bound("inputTile", inputTileNames),
      ...bound("outputTile", outputTileNames),
    ];
  }
}

/** What a header's descriptors bind, gathered by formal. */
import {
  type DataAttributes,
  scratchFormal,
  type TileInput,
  type TileOutput,
} from "@linx/isa";
import { type Block, type Described, descriptorsOf, endOf } from "./block.ts";

export interface Bindings {
  /** GGPRs, by the number of their RI or RO. */
  readonly inputs: readonly number[];
  readonly outputs: readonly number[];
  readonly inputTiles: readonly TileInput[];
  /** TO is a gap where scratch is the only output. */
  readonly outputTiles: readonly (TileOutput | undefined)[];
  readonly dimensions: readonly Described<"dimension">[];
  /** Where two descriptors give one, the later counts. */
  readonly attributes: DataAttributes;
  /** Whether a group may span rows. */
  readonly flatGroups: boolean;
  readonly trapsAfterCommit: boolean;
  readonly isAtomic: boolean;
  readonly acquires: boolean;
  readonly releases: boolean;
  /** LRA: the address after B.TEXT. */
  readonly localReturn?: number;
}

export function bindingsOf(block: Block): Bindings {
  const registers = descriptorsOf(block, "registers");
  const tiles = descriptorsOf(block, "tiles");
  const controls = descriptorsOf(block, "control");
  const [text] = descriptorsOf(block, "body");

  const outputTiles: (TileOutput | undefined)[] = tiles.flatMap(
    ({ outputs }) => outputs,
  );
  if (outputTiles.length === 1 && outputTiles[0]?.to === "s") {
    outputTiles.unshift(...Array<undefined>(scratchFormal).fill(undefined));
  }

  return {
    inputs: registers.flatMap(({ inputs }) => inputs),
    outputs: registers.flatMap(({ outputs }) => outputs),
    inputTiles: tiles.flatMap(({ inputs }) => inputs),
    outputTiles,
    dimensions: descriptorsOf(block, "dimension"),
    attributes: Object.fromEntries(
      descriptorsOf(block, "data")
        .flatMap(({ attributes }) => Object.entries(attributes))
        .filter(([, value]) => value !== undefined),
    ),
    flatGroups: controls.some(({ flatGroups }) => flatGroups),
    trapsAfterCommit: controls.some(({ trapsAfterCommit }) => trapsAfterCommit),
    isAtomic: controls.some(({ isAtomic }) => isAtomic),
    acquires: controls.some(({ acquires }) => acquires),
    releases: controls.some(({ releases }) => releases),
    localReturn: text && endOf(text.instruction),
  };
}

/** The plans of one tile block. In a loop it mostly finds what it found the last time. */
import type { Block } from "@linx/blocks";
import {
  type Planning,
  planTileBlock,
  type Surroundings,
} from "@linx/validator";

export class Plans {
  readonly #block: Block;
  #last:
    | { readonly key: readonly unknown[]; readonly planning: Planning }
    | undefined;

  constructor(block: Block) {
    this.#block = block;
  }

  find(around: Surroundings): Planning {
    const { bounds = [], sources = [], accumulator } = around;
    const facts = [...sources, accumulator].flatMap((tile) => [
      tile?.size,
      tile?.producer,
      tile?.holds,
    ]);
    const key = [...bounds, ...facts];

    const last = this.#last;
    if (last?.key.every((part, at) => part === key[at])) return last.planning;

    const planning = planTileBlock(this.#block, around);
    this.#last = { key, planning };
    return planning;
  }
}

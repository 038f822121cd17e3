/** The plans of one tile block. In a loop it mostly finds what it found a little earlier. */
import type { Block } from "@linx/blocks";
import type { Holding, Surroundings } from "./facts.ts";
import {
  type Header,
  type Planning,
  planTileBlock,
  readHeader,
} from "./plan.ts";

/** Enough for the first pass of a loop and the others, at each edge of a matrix. */
const capacity = 16;

interface Entry {
  readonly key: readonly unknown[];
  readonly planning: Planning;
}

export class Plans {
  readonly #block: Block;
  #header: Header | undefined;
  #recent: readonly Entry[] = [];

  constructor(block: Block) {
    this.#block = block;
  }

  find(around: Surroundings): Planning {
    const key = keyOf(around);
    const known = this.#recent.find((entry) =>
      entry.key.every((part, at) => part === key[at]),
    );
    if (known) return known.planning;

    this.#header ??= readHeader(this.#block);
    const planning = planTileBlock(this.#header, around);
    this.#recent = [{ key, planning }, ...this.#recent].slice(0, capacity);
    return planning;
  }
}

function keyOf(around: Surroundings): unknown[] {
  const { bounds = [], sources = [], accumulator } = around;
  const key: unknown[] = [bounds[0], bounds[1], bounds[2]];
  for (const tile of [accumulator, ...sources])
    key.push(
      tile?.size,
      tile?.producer,
      tile?.storedBits,
      tile?.holds && textOf(tile.holds),
    );
  return key;
}

const texts = new WeakMap<Holding, string>();

/** Each plan makes its own holdings. Were they told apart by identity, a block that feeds itself would never find its plan. */
function textOf(holding: Holding): string {
  const known = texts.get(holding);
  if (known) return known;

  const text = JSON.stringify(holding);
  texts.set(holding, text);
  return text;
}

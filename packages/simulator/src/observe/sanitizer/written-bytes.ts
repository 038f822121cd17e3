/**
 * The set of the bytes of a tile that have been written: a prefix, which is enough for most, and a
 * flag for each other byte.
 */
import type { StoredMatrix } from "@linx/tile-model";
import { bitOf, viewOf } from "../../execute/tiles/views.ts";
import type { Tile } from "../../state/tile-file.ts";

export class WrittenBytes {
  readonly #size: number;
  /** All below it are written. */
  #filled = 0;
  /** Made at the first write that leaves a gap. */
  #flags: Uint8Array | undefined;

  /** It starts with the bytes that a tile block has written. */
  constructor({ bytes, holds, origin }: Tile) {
    this.#size = bytes.length;
    if (holds) this.#addMatrix(holds);
    else if (origin === "memory") this.add(0, this.#size);
  }

  add(start: number, end: number): void {
    if (start <= this.#filled) {
      this.#filled = Math.max(this.#filled, end);
      return;
    }

    this.#flags ??= new Uint8Array(this.#size);
    for (let at = start; at < end; at++) this.#flags[at] = 1;
  }

  has(start: number, end: number): boolean {
    for (let at = Math.max(start, this.#filled); at < end; at++) {
      if (!this.#flags?.[at]) return false;
    }
    return true;
  }

  /** A tile block writes its valid area, and the rest if it pads. */
  #addMatrix(holds: StoredMatrix): void {
    const view = viewOf(holds, 0);
    const { rows, columns } = holds.valid;
    if (holds.isPadded || rows * columns * view.bits === 8 * this.#size) {
      this.add(0, this.#size);
      return;
    }

    for (let i = 0; i < rows; i++) {
      for (let j = 0; j < columns; j++) {
        const bit = bitOf(view, i, j);
        this.add(Math.floor(bit / 8), Math.ceil((bit + view.bits) / 8));
      }
    }
  }
}

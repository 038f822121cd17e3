/**
 * A zero-copy view of a section's relocations. Iterating allocates an object for each entry,
 * so hot passes use the accessors for single fields.
 */

import type { ElfSymbol, Relocation } from "../model.ts";
import { relocationEntry } from "./elf64.ts";
import { getU53 } from "./record.ts";

const { size, offsets: at } = relocationEntry;

export class RelocationTable implements Iterable<Relocation> {
  readonly length: number;
  /** The object's, which lack the file's null symbol. */
  readonly symbols: readonly ElfSymbol[];
  readonly #view: DataView;
  readonly #lastSymbol: number;
  /** One bit for each type, modulo 31, which keeps our types from 192 on apart from the common ones. */
  readonly #types: number;

  constructor(view: DataView, symbols: readonly ElfSymbol[]) {
    this.length = view.byteLength / size;
    this.#view = view;
    this.symbols = symbols;

    let lastSymbol = -1;
    let types = 0;
    for (let index = 0; index < this.length; index++) {
      lastSymbol = Math.max(lastSymbol, this.symbolIndexAt(index));
      types |= 1 << (this.typeAt(index) % 31);
    }
    this.#lastSymbol = lastSymbol;
    this.#types = types;
  }

  /** The first symbol that a relocation names and the file lacks, as the file numbers it. */
  findMissingSymbol(): number | undefined {
    const count = this.symbols.length;
    if (this.#lastSymbol < count) return undefined;

    let index = 0;
    while (this.symbolIndexAt(index) < count) index++;
    return this.symbolIndexAt(index) + 1;
  }

  /** False only if no entry has this type. */
  mayHaveType(type: number): boolean {
    return (this.#types & (1 << (type % 31))) !== 0;
  }

  offsetAt(index: number): number {
    return getU53(this.#view, index * size + at.offset);
  }

  typeAt(index: number): number {
    return this.#view.getUint32(index * size + at.type, true);
  }

  /** In `symbols`, or -1 if the addend is all there is. */
  symbolIndexAt(index: number): number {
    return this.#view.getUint32(index * size + at.symbol, true) - 1;
  }

  /** NaN if it takes more than 32 bits. */
  smallAddendAt(index: number): number {
    const lower = this.#view.getInt32(index * size + at.addend, true);
    const upper = this.#view.getInt32(index * size + at.addend + 4, true);
    return upper === lower >> 31 ? lower : Number.NaN;
  }

  relocationAt(index: number): Relocation {
    const symbol = this.symbolIndexAt(index);
    return {
      offset: this.offsetAt(index),
      type: this.typeAt(index),
      symbol: symbol < 0 ? undefined : this.symbols[symbol],
      addend: this.#view.getBigInt64(index * size + at.addend, true),
    };
  }

  [Symbol.iterator](): Iterator<Relocation> {
    const all: Relocation[] = [];
    for (let index = 0; index < this.length; index++)
      all.push(this.relocationAt(index));
    return all.values();
  }
}

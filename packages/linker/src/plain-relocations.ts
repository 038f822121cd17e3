/**
 * The quick way with relocations. Nearly every one names a place in a section
 * that is kept, and fits its field. Those are applied straight from the file's
 * table, with plain numbers and no allocation. A value that a number might not
 * hold exactly becomes NaN, which nothing accepts.
 */
import type { RelocationTable } from "@linx/elf";
import { relocationType, tryRelocation } from "@linx/isa";
import {
  type Chunk,
  type Definition,
  defineIn,
  type Globals,
  type InputFile,
  isKept,
  notGlobal,
} from "./input.ts";

export class PlainRelocator {
  /** By the number of a name. */
  readonly #addresses: Float64Array;

  /** `globals` have their final addresses. */
  constructor(names: readonly string[], globals: Globals) {
    this.#addresses = new Float64Array(names.length);
    names.forEach((name, number) => {
      this.#addresses[number] = plainAddressOf(globals.get(name));
    });
  }

  /** Applies those from `start` on, up to one that it cannot, and gives that one's index. */
  applyFrom(
    start: number,
    table: RelocationTable,
    file: InputFile,
    { bytes, address }: Chunk,
  ): number {
    for (let index = start; index < table.length; index++) {
      const type = relocationType(table.typeAt(index));
      const offset = table.offsetAt(index);
      if (!type || type.throughGot || offset + type.size > bytes.length)
        return index;

      const symbol = table.symbolIndexAt(index);
      const target = this.#addressOf(file, symbol) + table.smallAddendAt(index);
      if (!tryRelocation(type, bytes, offset, target, address + offset))
        return index;
    }
    return table.length;
  }

  #addressOf(file: InputFile, index: number): number {
    const number = file.nameNumbers[index] ?? notGlobal;
    if (number !== notGlobal) return this.#addresses[number] ?? Number.NaN;

    const symbol = file.input.object.symbols[index];
    return plainAddressOf(symbol && defineIn(file, symbol));
  }
}

function plainAddressOf(definition: Definition | undefined): number {
  if (!definition?.chunk || !isKept(definition.chunk)) return Number.NaN;

  const address = definition.chunk.address + Number(definition.symbol.value);
  return Number.isSafeInteger(address) ? address : Number.NaN;
}

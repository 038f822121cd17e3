/**
 * The global offset table. Compiled code is position-independent and loads
 * addresses from it even in a static program. There is one slot for each symbol
 * and addend, and it holds their sum.
 */
import { getOrInsert } from "@linx/diagnostics";
import type { ElfSymbol, Relocation, Section } from "@linx/elf";
import {
  type Chunk,
  globalNameOf,
  type InputFile,
  isKept,
  newChunk,
  syntheticSection,
} from "../input/input.ts";
import { relocationsWithRole } from "../input/references.ts";

const slotSize = 8;
const gotRoles = ["gotHigh", "gotLow"] as const;

/** Offsets in the table, by addend. */
type Slots = Map<bigint, number>;

export class Got {
  /** A script places it before its size is known. */
  readonly chunk: Chunk = newChunk(tableOf(0));
  readonly #globals = new Map<string, Slots>();
  readonly #locals = new Map<InputFile, Map<ElfSymbol | undefined, Slots>>();

  allocate(files: readonly InputFile[]): void {
    let size = 0;
    for (const file of files) {
      for (const chunk of file.chunks.values()) {
        if (!isKept(chunk) || chunk.section.relocations.length === 0) continue;

        const uses = gotRoles.flatMap((role) =>
          relocationsWithRole(chunk, role),
        );
        for (const { symbol, addend } of uses) {
          const slots = this.#slotsOf(file, symbol);
          if (slots.has(addend)) continue;
          slots.set(addend, size);
          size += slotSize;
        }
      }
    }
    this.chunk.section = tableOf(size);
  }

  /** Stores `target` in the slot that a relocation uses, and returns the slot's address. */
  fill(file: InputFile, relocation: Relocation, target: bigint): bigint {
    const { symbol, addend } = relocation;
    const offset = this.#slotsOf(file, symbol).get(addend) ?? 0;

    const { bytes, address } = this.chunk;
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    view.setBigUint64(offset, target, true);
    return BigInt(address + offset);
  }

  #slotsOf(file: InputFile, symbol: ElfSymbol | undefined): Slots {
    return symbol && symbol.binding !== "local"
      ? getOrInsert(this.#globals, globalNameOf(file, symbol), newMap)
      : getOrInsert(getOrInsert(this.#locals, file, newMap), symbol, newMap);
  }
}

function tableOf(size: number): Section {
  return syntheticSection(".got", size, { alignment: size > 0 ? slotSize : 1 });
}

const newMap = (): Map<never, never> => new Map<never, never>();

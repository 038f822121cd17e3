/** A section's relocations field by field, whether they were read from a file or just assembled. */
import { type Relocation, RelocationTable } from "@linx/elf";
import type { Chunk, InputFile } from "../input/input.ts";

export type Rows = Pick<
  RelocationTable,
  | "length"
  | "typeAt"
  | "offsetAt"
  | "symbolIndexAt"
  | "smallAddendAt"
  | "relocationAt"
>;

export function rowsOf(file: InputFile, { section }: Chunk): Rows {
  const { relocations } = section;
  const isAsRead =
    relocations instanceof RelocationTable &&
    relocations.symbols === file.input.object.symbols;
  if (isAsRead) return relocations;

  // An object that was just assembled has no symbol indices, so each of its relocations takes the slow path.
  const list = [...relocations];
  const relocationAt = (index: number): Relocation => list[index] as Relocation;
  return {
    length: list.length,
    typeAt: (index) => relocationAt(index).type,
    offsetAt: (index) => relocationAt(index).offset,
    symbolIndexAt: () => -1,
    smallAddendAt: () => Number.NaN,
    relocationAt,
  };
}

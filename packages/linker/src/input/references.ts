/** The graph that relocations make of the chunks. */

import { groupBy } from "@linx/diagnostics";
import {
  type ElfSymbol,
  type ObjectFile,
  type Relocation,
  type Relocations,
  RelocationTable,
  type Section,
} from "@linx/elf";
import { memoize, type RelocationRole } from "@linx/isa";
import { type Chunk, dialectOf, type Globals, lookUp } from "./input.ts";

export interface Reference {
  readonly from: Chunk;
  readonly relocation: Relocation;
  readonly to: Chunk;
  /** In `to`, the addend included. */
  readonly offset: number;
}

/** By all of the chunk's relocations, or by those that are given. */
export function referencesFrom(
  from: Chunk,
  globals: Globals,
  relocations: Relocations = from.section.relocations,
): Reference[] {
  const { file } = from;
  const references: Reference[] = [];

  for (const relocation of relocations) {
    const { symbol, addend } = relocation;
    const target = file && symbol && lookUp(file, symbol, globals);
    if (!target?.chunk) continue;

    const offset = Number(target.symbol.value + addend);
    references.push({ from, relocation, to: target.chunk, offset });
  }
  return references;
}

/** The relocations whose type has this as its main role. A table that has none is not scanned. */
export function relocationsWithRole(
  chunk: Chunk,
  role: RelocationRole,
): Relocation[] {
  const { relocations } = chunk.section;
  const type = chunk.file && dialectOf(chunk.file).relocations.forRole(role);
  const mayHaveAny =
    type?.role === role &&
    (!(relocations instanceof RelocationTable) ||
      relocations.mayHaveType(type.number));
  if (!mayHaveAny) return [];
  return [...relocations].filter((each) => each.type === type.number);
}

const symbolsBySection = memoize(({ symbols }: ObjectFile) =>
  groupBy(symbols, (symbol) => symbol.section),
);

/** The symbols that an object defines in one of its sections. */
export function symbolsIn(
  object: ObjectFile,
  section: Section,
): readonly ElfSymbol[] {
  return symbolsBySection(object).get(section) ?? [];
}

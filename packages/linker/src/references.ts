/** The graph that relocations make of the chunks. */
import {
  type ElfSymbol,
  type ObjectFile,
  type Relocation,
  RelocationTable,
  type Section,
} from "@linx/elf";
import { groupBy } from "./grouping.ts";
import { type Chunk, type Globals, lookUp } from "./input.ts";

export interface Reference {
  readonly from: Chunk;
  readonly relocation: Relocation;
  readonly to: Chunk;
  /** In `to`, the addend included. */
  readonly offset: number;
}

/** Chooses relocations. */
type Filter = (type: number, symbol: ElfSymbol | undefined) => boolean;

export function referencesFrom(
  from: Chunk,
  globals: Globals,
  isWanted: Filter = () => true,
): Reference[] {
  const { file, section } = from;
  const references: Reference[] = [];

  for (const relocation of relocationsWhere(section, isWanted)) {
    const { symbol, addend } = relocation;
    const target = file && symbol && lookUp(file, symbol, globals);
    if (!target?.chunk) continue;

    const offset = Number(target.symbol.value + addend);
    references.push({ from, relocation, to: target.chunk, offset });
  }
  return references;
}

/** Makes objects of no other rows of a table, as there may be very many. */
export function relocationsWhere(
  { relocations }: Section,
  isWanted: Filter,
): Relocation[] {
  if (!(relocations instanceof RelocationTable))
    return [...relocations].filter(({ type, symbol }) =>
      isWanted(type, symbol),
    );

  const wanted: Relocation[] = [];
  for (let index = 0; index < relocations.length; index++) {
    if (isWanted(relocations.typeAt(index), relocations.symbolAt(index)))
      wanted.push(relocations.relocationAt(index));
  }
  return wanted;
}

const known = new WeakMap<ObjectFile, Map<unknown, ElfSymbol[]>>();

/** The symbols that an object defines in one of its sections. */
export function symbolsIn(
  object: ObjectFile,
  section: Section,
): readonly ElfSymbol[] {
  const bySection =
    known.get(object) ?? groupBy(object.symbols, (symbol) => symbol.section);
  known.set(object, bySection);
  return bySection.get(section) ?? [];
}

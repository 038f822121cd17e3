/**
 * The order of the section table:
 *
 *     null, .shstrtab, .note.linx, .strtab, .symtab, groups, the model's
 *     sections, their relocations, and .symtab_shndx if it is needed
 *
 * The tables that others refer to come first, and so have fixed indices. Groups
 * must come before their members.
 */
import { firstReservedIndex } from "../format/elf64.ts";
import type { ElfFile, Section } from "../model.ts";

export const sectionNamesIndex = 1;
export const symbolNamesIndex = 3;
export const symbolTableIndex = 4;
const firstGroupIndex = 5;

export interface SectionOrder {
  /** The members of each COMDAT group, by signature. */
  readonly groups: ReadonlyMap<string, readonly Section[]>;
  readonly indices: ReadonlyMap<Section, number>;
  /** For each section with relocations, the index of their table. */
  readonly relocationIndices: ReadonlyMap<Section, number>;
  readonly needsExtendedIndices: boolean;
  readonly count: number;
}

export function orderSections({ sections }: ElfFile): SectionOrder {
  const groups = new Map<string, Section[]>();
  for (const section of sections) {
    if (section.group === undefined) continue;
    const members = groups.get(section.group) ?? [];
    members.push(section);
    groups.set(section.group, members);
  }

  let count = firstGroupIndex + groups.size;
  const number = (list: readonly Section[]): Map<Section, number> =>
    new Map(list.map((section) => [section, count++]));

  const indices = number(sections);
  const needsExtendedIndices = count > firstReservedIndex;
  const relocationIndices = number(
    sections.filter(({ relocations }) => relocations.length > 0),
  );
  if (needsExtendedIndices) count++;

  return { groups, indices, relocationIndices, needsExtendedIndices, count };
}

/**
 * Source that assembles back to a file's bytes. Whatever has an ordinary
 * spelling gets it. Two directives cover the rest: `.insn` for bits that the
 * assembler would encode otherwise, and `.reloc` for a relocation that it would
 * resolve, or grow the instruction for.
 */
import type { Image } from "@linx/blocks";
import { hex } from "@linx/diagnostics";
import type { ElfFile, Section } from "@linx/elf";
import { currentDialect } from "@linx/isa";
import { itemsOf } from "../items.ts";
import { codeWriter } from "./code.ts";
import { dataStatement } from "./data.ts";
import { directive, quoted, sectionDirectives } from "./directives.ts";
import { Labels } from "./labels.ts";
import { Relocations, type Statement } from "./relocations.ts";
import { changedMeanings } from "./retired-code.ts";

export interface AssemblyText {
  readonly lines: string[];
  /** What the source cannot say. */
  readonly losses: string[];
}

export function writeAssembly(file: ElfFile, image: Image): AssemblyText {
  const losses: string[] = [];
  const sections = image.isLinked
    ? image.sections.map(({ section }) => section)
    : file.sections.filter(isKept);
  const labels = new Labels(file, sections, losses);
  const codes = new Map(image.sections.map((code) => [code.section, code]));
  const writeCode = codeWriter(image.isa, labels);

  // Code comes first, because it creates labels, and a data statement must end at each label.
  const drafts = sections.map((section) => {
    const { dialect } = image.isa;
    const relocations = new Relocations(section, dialect, labels, losses);
    const code = codes.get(section);
    if (!code?.bytes.length) return { section, relocations, statements: [] };

    const items = itemsOf(image, code);
    const statements = writeCode(code, items, relocations);
    for (const loss of changedMeanings(image, code, items, relocations))
      losses.push(loss);
    return { section, relocations, statements };
  });

  const names = new Set<string>();
  const bodies = drafts.flatMap(({ section, relocations, statements }) => [
    "",
    ...(image.isLinked
      ? [`# This section was at ${hex(section.address)}.`]
      : []),
    ...sectionDirectives(section, freeName(section, names, losses)),
    ...interleave(section, statements, labels, relocations),
  ]);

  // Constants come last, so that no word of an instruction is taken for one.
  const unplaced = labels.unplaced();
  const tail = unplaced.length > 0 ? ["", ...unplaced] : [];
  const head = directive(".dialect", currentDialect(file.dialect));
  return { lines: [head, ...bodies, ...tail], losses };
}

/** Tables such as `.llvm_addrsig` hold the numbers of symbols, which will change. */
function isKept({ type, flags }: Section): boolean {
  return type !== "other" || flags.alloc || flags.execute;
}

/** The assembler would join two sections of one name and group. */
function freeName(
  { name, group }: Section,
  taken: Set<string>,
  losses: string[],
): string {
  let free = name;
  while (free === "" || taken.has(`${free}\0${group}`))
    free += `.${taken.size}`;
  taken.add(`${free}\0${group}`);

  if (free !== name)
    losses.push(`the section ${quoted(name)} is renamed ${quoted(free)}`);
  return free;
}

/** A section's instructions, the data between them, and the labels and relocations of both. */
function interleave(
  section: Section,
  instructions: readonly Statement[],
  labels: Labels,
  relocations: Relocations,
): string[] {
  const marks = labels.of(section);
  const lines: string[][] = [];
  let next = 0;

  for (let offset = 0; offset < section.size; ) {
    const instruction = instructions[next];
    const limit = Math.min(
      instruction?.offset ?? section.size,
      marks.after(offset),
    );
    const statement =
      instruction?.offset === offset
        ? instruction
        : dataStatement(section, offset, limit, relocations);
    if (statement === instruction) next++;

    const end = offset + statement.size;
    const here = marks.between(offset === 0 ? -Infinity : offset, end);
    lines.push(
      statement.startsBlock || here.some(({ symbol }) => symbol) ? [""] : [],
      here.flatMap((label) => labels.define(label, offset)),
      relocations.directives(statement),
      [directive(statement.text)],
    );
    offset = end;
  }

  const rest = marks.between(
    section.size === 0 ? -Infinity : section.size,
    Infinity,
  );
  lines.push(rest.flatMap((label) => labels.define(label, section.size)));
  return lines.flat();
}

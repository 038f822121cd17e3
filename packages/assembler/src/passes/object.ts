/** Turns a finished assembly into the model of an ELF object. */
import { getOrInsert } from "@linx/diagnostics";
import {
  allowancePrefix,
  type ElfSymbol,
  type ObjectFile,
  type Relocation,
  runsOnceMark,
  type Section,
} from "@linx/elf";
import type { Evaluator } from "../expressions/evaluator.ts";
import {
  isExported,
  isListed,
  type SourceSymbol,
} from "../expressions/symbols.ts";
import type {
  RelocationList,
  SourceRelocation,
} from "../fixups/relocations.ts";
import {
  offsetOf,
  type SectionBuilder,
  type SectionPlace,
} from "../sections/builder.ts";
import type { Assembly } from "../state/assembly.ts";
import { localSymbol, mappingSymbolsOf, toElfSymbol } from "./elf-symbols.ts";

/** What a relocation's symbol is made from. A low part gets a label on its high part. */
type Base = SourceSymbol | SectionBuilder | SourceRelocation;

interface OpenSection extends Section {
  readonly relocations: Relocation[];
}

/** The sections of the result are in the order of `assembly.sections.all()`. */
export function buildObject(
  assembly: Assembly,
  relocations: RelocationList,
  evaluator: Evaluator,
): ObjectFile {
  const builders = assembly.sections.all();
  const sections = new Map(
    builders.map((builder) => [builder, toSection(builder)]),
  );
  const sectionOf = (builder: SectionBuilder): OpenSection =>
    sections.get(builder) as OpenSection;

  const context = { sectionOf, evaluator, problems: assembly.problems };
  const symbols = new Map<Base, ElfSymbol | undefined>();
  for (const symbol of assembly.symbols.significant()) {
    // An unlisted symbol is converted for the errors in its definition alone.
    const converted = toElfSymbol(symbol, context);
    if (converted && isListed(symbol)) symbols.set(symbol, converted);
  }

  const labelAt = (place: SectionPlace, name: string): ElfSymbol =>
    localSymbol(name, "none", sectionOf(place.section), offsetOf(place));
  const symbolFor = (base: Base): ElfSymbol | undefined => {
    if ("place" in base) return labelAt(base.place, "");
    if (!("header" in base)) return toElfSymbol(base, context);
    return localSymbol(base.header.name, "section", sectionOf(base));
  };

  for (const relocation of relocations.all) {
    const { base, addend } = baseOf(relocation);
    const symbol = base && getOrInsert(symbols, base, symbolFor);
    const { place, type } = relocation;
    sectionOf(place.section).relocations.push({
      offset: offsetOf(place),
      type: type.number,
      symbol,
      addend,
    });
  }
  for (const { relocations } of sections.values())
    relocations.sort((a, b) => a.offset - b.offset);

  return {
    kind: "object",
    dialect: assembly.dialect,
    sections: [...sections.values()],
    symbols: [
      ...assembly.fileNames.map((name) =>
        localSymbol(name, "file", "absolute"),
      ),
      ...[...symbols.values()].filter((symbol) => symbol !== undefined),
      ...builders.flatMap((builder) =>
        mappingSymbolsOf(builder, sectionOf(builder)),
      ),
      ...assembly.allowances.placed.map(({ rule, place }) =>
        labelAt(place, allowancePrefix + rule),
      ),
      ...assembly.misnamed.map((place) => labelAt(place, runsOnceMark)),
    ],
  };
}

function toSection(builder: SectionBuilder): OpenSection {
  const { header, alignment, size } = builder;
  const bytes = builder.contents;
  return { ...header, address: 0, alignment, size, bytes, relocations: [] };
}

/** A temporary label becomes its section plus an offset, unless it needs a GOT slot or its section may be merged. */
function baseOf({ target, type, addend, high }: SourceRelocation): {
  base?: Base;
  addend: bigint;
} {
  if (high) return { base: high, addend: 0n };
  if (!target?.place || type.throughGot)
    return { base: target?.symbol, addend };

  const { symbol, place } = target;
  const { merge, alloc } = place.section.header.flags;
  const mayMerge = merge && alloc;
  if (!symbol.isTemporary || isExported(symbol) || mayMerge)
    return { base: symbol, addend };
  return { base: place.section, addend: addend + BigInt(offsetOf(place)) };
}

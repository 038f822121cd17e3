/** Turns a finished assembly into the model of an ELF object. */
import {
  allowancePrefix,
  type ElfSymbol,
  type ObjectFile,
  type Relocation,
  type Section,
} from "@linx/elf";
import type { Evaluator } from "../expressions/evaluator.ts";
import { isExported, type SourceSymbol } from "../expressions/symbol-table.ts";
import type { Output, Reference } from "../fixups/output.ts";
import {
  offsetOf,
  type Place,
  type SectionBuilder,
} from "../sections/section-builder.ts";
import type { Assembly } from "../state/assembly.ts";
import {
  localSymbol,
  mappingSymbolsOf,
  SymbolConverter,
} from "./elf-symbols.ts";

/** What a relocation counts from. That of a low part is its high part. */
type Base = SourceSymbol | SectionBuilder | Reference;

interface OpenSection extends Section {
  readonly relocations: Relocation[];
}

/** The sections of the result are in the order of `assembly.sections.all()`. */
export function buildObject(
  assembly: Assembly,
  output: Output,
  evaluator: Evaluator,
): ObjectFile {
  const builders = assembly.sections.all();
  const sections = new Map(
    builders.map((builder) => [builder, toSection(builder, output)]),
  );
  const sectionOf = (builder: SectionBuilder): OpenSection =>
    sections.get(builder) as OpenSection;

  const converter = new SymbolConverter(
    sectionOf,
    evaluator,
    assembly.problems,
  );
  const symbols = new Map<Base, ElfSymbol>();
  for (const symbol of assembly.symbols.all()) {
    const isListed =
      isExported(symbol) || (symbol.definition && !symbol.isTemporary);
    // An unlisted symbol is converted for the errors in its definition alone.
    if (!isListed && !symbol.size && symbol.definition?.kind !== "term")
      continue;

    const converted = converter.convert(symbol);
    if (converted && isListed) symbols.set(symbol, converted);
  }

  const labelAt = (place: Place, name: string): ElfSymbol =>
    localSymbol(name, "none", {
      section: sectionOf(place.section),
      value: BigInt(offsetOf(place)),
    });
  const symbolFor = (base: Base): ElfSymbol | undefined => {
    if ("place" in base) return labelAt(base.place, "");
    if (!("header" in base)) return converter.convert(base);
    return localSymbol(base.header.name, "section", {
      section: sectionOf(base),
      value: 0n,
    });
  };

  for (const reference of output.references) {
    const { base, addend } = baseOf(reference);
    if (base && !symbols.has(base)) {
      const symbol = symbolFor(base);
      if (symbol) symbols.set(base, symbol);
    }

    const { place, type } = reference;
    const symbol = base && symbols.get(base);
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
        localSymbol(name, "file", { section: "absolute", value: 0n }),
      ),
      ...symbols.values(),
      ...builders.flatMap((builder) =>
        mappingSymbolsOf(builder, sectionOf(builder)),
      ),
      ...assembly.allowances.placed.map(({ rule, place }) =>
        labelAt(place, allowancePrefix + rule),
      ),
    ],
  };
}

function toSection(builder: SectionBuilder, output: Output): OpenSection {
  const { header, alignment, size } = builder;
  const bytes = output.bytesOf(builder);
  return { ...header, address: 0, alignment, size, bytes, relocations: [] };
}

/** A temporary label gives way to its section, unless it needs a GOT slot, or names a piece that the linker may move. */
function baseOf({ target, type, addend, high }: Reference): {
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

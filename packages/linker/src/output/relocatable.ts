/**
 * Joins objects into one object. Symbols are resolved and COMDAT groups chosen, but each input
 * section stays a section of its own, and no relocation is applied. So a later link sorts, folds
 * and leaves out the same pieces as it would have done with the objects themselves.
 */
import { getOrInsert } from "@linx/diagnostics";
import type { ElfSymbol, ObjectFile, Relocation, Section } from "@linx/elf";
import type { DialectName } from "@linx/isa";
import { globalNameOf, type InputFile } from "../input/input.ts";
import type { Resolution } from "../resolution/resolve.ts";

type Copies = ReadonlyMap<Section, Section & { relocations: Relocation[] }>;

export function joinObjects(
  { files, globals, commons, names }: Resolution,
  dialect: DialectName,
): ObjectFile {
  const copiesOf = new Map(files.map((file) => [file, copySections(file)]));
  const isStrong = new Map<string, boolean>();
  for (const file of files) {
    for (const symbol of file.input.object.symbols) {
      const name = globalNameOf(file, symbol);
      if (symbol.binding !== "local" && !isStrong.get(name))
        isStrong.set(name, symbol.binding === "global");
    }
  }

  const isCommon = new Set(commons);
  const globalSymbolOf = (name: string): ElfSymbol => {
    const { symbol, chunk } = globals.get(name) ?? {};
    if (!symbol) return undefinedSymbol(name, isStrong.get(name) ?? true);
    if (!chunk?.file) return symbol;

    const { section, file } = chunk;
    return isCommon.has(chunk)
      ? { ...symbol, section: "common", value: BigInt(section.alignment) }
      : { ...symbol, section: copiesOf.get(file)?.get(section) ?? section };
  };
  const shared = new Map(
    [...names, ...globals.keys()].map((name) => [name, globalSymbolOf(name)]),
  );

  const locals = [...copiesOf].flatMap(([file, copies]) =>
    copyRelocations(file, copies, shared),
  );
  const sections = [...copiesOf.values()].flatMap((each) => [...each.values()]);
  const symbols = [...locals, ...shared.values()];
  return { kind: "object", dialect, sections, symbols };
}

/** A section of an unknown type may refer to others by number, so it cannot be carried over. */
function copySections({ input, chunks, debugChunks }: InputFile): Copies {
  const kept = input.object.sections.filter(
    (section) =>
      chunks.has(section) ||
      debugChunks.has(section) ||
      (section.group === undefined && section.type !== "other"),
  );
  return new Map(kept.map((each) => [each, { ...each, relocations: [] }]));
}

/** Gives the file's local symbols. One whose COMDAT group was left out becomes undefined. */
function copyRelocations(
  file: InputFile,
  copies: Copies,
  shared: ReadonlyMap<string, ElfSymbol>,
): ElfSymbol[] {
  const isLost = ({ section }: ElfSymbol): boolean =>
    typeof section === "object" && !copies.has(section);
  const locals = new Map<ElfSymbol, ElfSymbol>();
  const copyOf = (symbol: ElfSymbol): ElfSymbol | undefined => {
    if (symbol.binding !== "local")
      return shared.get(globalNameOf(file, symbol));

    return getOrInsert(locals, symbol, (): ElfSymbol => {
      const { section, name } = symbol;
      if (typeof section === "string") return symbol;
      const copy = copies.get(section);
      return copy
        ? { ...symbol, section: copy }
        : { ...undefinedSymbol(name, true), binding: "local" };
    });
  };

  for (const symbol of file.input.object.symbols)
    if (!isLost(symbol)) copyOf(symbol);
  for (const [section, copy] of copies) {
    for (const relocation of section.relocations) {
      const { symbol } = relocation;
      if (symbol && isLost(symbol) && section.name === ".eh_frame") continue;
      copy.relocations.push({
        ...relocation,
        symbol: symbol && copyOf(symbol),
      });
    }
  }
  return [...locals.values()];
}

function undefinedSymbol(name: string, isStrong: boolean): ElfSymbol {
  return {
    name,
    binding: isStrong ? "global" : "weak",
    type: "none",
    visibility: "default",
    section: "undefined",
    value: 0n,
    size: 0,
  };
}

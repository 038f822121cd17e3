/** The executable's symbols: each file's locals, the globals, and what stayed undefined. */
import { type ElfSymbol, mappingSymbols } from "@linx/elf";
import {
  addressOf,
  type Definition,
  defineIn,
  type InputFile,
} from "./input.ts";
import { guardAddress } from "./layout.ts";
import { isMappingSymbol } from "./report.ts";

export function makeSymbolTable(
  files: readonly InputFile[],
  globals: ReadonlyMap<string, Definition>,
): ElfSymbol[] {
  const locals = files.flatMap((file) => {
    const own = localsOf(file);
    return [...own, ...closeData(own)];
  });
  const defined = [...locals, ...globals.values()].map(finalSymbol);
  return [...defined, ...undefinedSymbols(files, globals)];
}

function localsOf(file: InputFile): Definition[] {
  return file.input.object.symbols
    .filter(({ binding }) => binding === "local")
    .filter(({ type }) => type !== "section" && type !== "file")
    .map((symbol) => defineIn(file, symbol))
    .filter((definition) => definition !== undefined);
}

/**
 * A code section starts as code without saying so. One that ends in data needs
 * a `$x` after it, or the next file's code would be taken for more of that data.
 */
function closeData(locals: readonly Definition[]): Definition[] {
  const marks = locals
    .filter(({ symbol }) => isMappingSymbol(symbol))
    .sort((a, b) => Number(a.symbol.value - b.symbol.value));
  const lastMarks = new Map(marks.map(({ chunk, symbol }) => [chunk, symbol]));

  return [...lastMarks].flatMap(([chunk, mark]) => {
    const endsInData = mark.name === mappingSymbols.data;
    if (!endsInData || !chunk?.section.flags.execute) return [];

    const value = BigInt(guardAddress(chunk) - chunk.address);
    return { chunk, symbol: { ...mark, name: mappingSymbols.code, value } };
  });
}

function finalSymbol(definition: Definition): ElfSymbol {
  return {
    ...definition.symbol,
    section: definition.chunk?.home ?? "absolute",
    value: BigInt.asUintN(64, addressOf(definition)),
  };
}

/** One for each name, and weak only if every reference is. */
function undefinedSymbols(
  files: readonly InputFile[],
  globals: ReadonlyMap<string, Definition>,
): Iterable<ElfSymbol> {
  const found = new Map<string, ElfSymbol>();
  for (const { input } of files) {
    for (const symbol of input.object.symbols) {
      const { name, section, binding } = symbol;
      if (section !== "undefined" || binding === "local") continue;
      if (globals.has(name)) continue;
      if (binding === "global" || !found.has(name)) found.set(name, symbol);
    }
  }
  return found.values();
}

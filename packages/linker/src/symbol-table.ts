/** The executable's symbols: each file's locals, the globals, and what stayed undefined. */
import type { ElfSymbol } from "@linx/elf";
import { closeData, markForeignData } from "./data-marks.ts";
import {
  addressOf,
  type Definition,
  defineIn,
  type Globals,
  type InputFile,
  isPresent,
} from "./input.ts";
import type { OutputSection } from "./output-sections.ts";
import { isMark } from "./report.ts";

export function makeSymbolTable(
  files: readonly InputFile[],
  globals: Globals,
  outputs: readonly OutputSection[],
): ElfSymbol[] {
  const locals = files.flatMap((file) => {
    const own = localsOf(file);
    return [...own, ...closeData(own)];
  });

  // Of two marks at one address the later counts, and that must be the input's.
  const marks = outputs.flatMap(markForeignData);
  const defined = [...marks, ...locals, ...globals.values()]
    .filter(({ chunk }) => !chunk || isPresent(chunk))
    .map(finalSymbol);
  return [...defined, ...undefinedSymbols(files, globals)];
}

/** A stand-in has the same marks as what it stands for. */
export function localsOf(file: InputFile): Definition[] {
  return file.input.object.symbols
    .filter(({ binding }) => binding === "local")
    .filter(({ type }) => type !== "section" && type !== "file")
    .filter((symbol) => !isOnlyForMerging(symbol))
    .map((symbol) => defineIn(file, symbol))
    .filter((definition) => definition !== undefined)
    .filter(({ symbol, chunk }) => !(chunk?.standIn && isMark(symbol)));
}

/** A `.L` label, a numeric one or `.`, which an object lists only to say which piece it means. */
function isOnlyForMerging(symbol: ElfSymbol): boolean {
  const { name, section } = symbol;
  const isMergeable = typeof section === "object" && section.flags.merge;
  return (
    isMergeable === true && /^(?:\.L|\d|\.$)/.test(name) && !isMark(symbol)
  );
}

function finalSymbol(definition: Definition): ElfSymbol {
  const { symbol, chunk } = definition;
  return {
    ...symbol,
    section: (chunk?.standIn?.chunk ?? chunk)?.home ?? "absolute",
    value: BigInt.asUintN(64, addressOf(definition)),
  };
}

/** One for each name, and weak only if every reference is. */
function undefinedSymbols(
  files: readonly InputFile[],
  globals: Globals,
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

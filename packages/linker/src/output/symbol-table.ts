/** The executable's symbols: each file's locals, the globals, and what stayed undefined. */
import type { ElfSymbol } from "@linx/elf";
import {
  addressOf,
  type Definition,
  defineIn,
  type Globals,
  globalNameOf,
  type InputFile,
  isPresent,
  type Site,
} from "../input/input.ts";
import { isMark } from "../input/symbol-kinds.ts";
import type { OutputSection } from "../sections/outputs.ts";
import { endDataRuns, markAbsence, markLinkerData } from "./mapping-symbols.ts";

export function makeSymbolTable(
  files: readonly InputFile[],
  globals: Globals,
  undefinedNames: ReadonlySet<string>,
  outputs: readonly OutputSection[],
  absences: readonly Site[],
): ElfSymbol[] {
  // Of two marks at one address the later counts, and that must be the input's.
  const definitions = outputs
    .flatMap(markLinkerData)
    .concat(absences.map(markAbsence));
  for (const file of files.filter(({ locals }) => locals.length > 0)) {
    const own = localsOf(file);
    for (const local of own.concat(endDataRuns(own))) definitions.push(local);
  }

  const defined = definitions
    .concat([...globals.values()])
    .filter(({ chunk }) => !chunk || isPresent(chunk))
    .map(finalSymbol);
  const isComplete = [...undefinedNames].every((name) => globals.has(name));
  return isComplete
    ? defined
    : [...defined, ...undefinedSymbols(files, globals)];
}

/** The marks of a folded chunk are dropped, since its replacement has the same. */
export function localsOf(file: InputFile): Definition[] {
  const locals: Definition[] = [];
  for (const symbol of file.locals) {
    if (isOnlyForMerging(symbol)) continue;

    const local = defineIn(file, symbol);
    if (local && !(local.chunk?.replacement && isMark(symbol)))
      locals.push(local);
  }
  return locals;
}

/** A temporary label, which the object lists only to identify a piece of a mergeable section. */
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
    name: symbol.name,
    binding: symbol.binding,
    type: symbol.type,
    visibility: symbol.visibility,
    section: (chunk?.replacement?.chunk ?? chunk)?.home ?? "absolute",
    value: BigInt.asUintN(64, addressOf(definition)),
    size: symbol.size,
  };
}

/** One for each name, and weak only if every reference is. */
function undefinedSymbols(
  files: readonly InputFile[],
  globals: Globals,
): Iterable<ElfSymbol> {
  const found = new Map<string, ElfSymbol>();
  for (const file of files) {
    for (const symbol of file.input.object.symbols) {
      const { section, binding } = symbol;
      const name = globalNameOf(file, symbol);
      if (section !== "undefined" || binding === "local") continue;
      if (globals.has(name)) continue;
      if (binding === "global" || !found.has(name))
        found.set(name, { ...symbol, name });
    }
  }
  return found.values();
}

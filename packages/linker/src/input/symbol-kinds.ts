/** Tells the symbols that name things from those that only mark them. */
import { type ElfSymbol, isRuleMark, mappingSymbols } from "@linx/elf";

export function isMappingSymbol({ name }: ElfSymbol): boolean {
  return name === mappingSymbols.code || name === mappingSymbols.data;
}

/** A mapping symbol or one for the validator, which describes the bytes at its address and does not name them. */
export function isMark(symbol: ElfSymbol): boolean {
  return isMappingSymbol(symbol) || isRuleMark(symbol.name);
}

/** A symbol that is worth showing in a message or a map. */
export function isLabel(symbol: ElfSymbol): boolean {
  const { type, name } = symbol;
  return (
    type !== "section" && !isMappingSymbol(symbol) && !/^(\.L|$)/.test(name)
  );
}

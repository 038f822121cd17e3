/**
 * Chooses among the definitions of one name, by the ELF rules: strong beats common, and common
 * beats weak. Two strong ones are an error.
 */
import type { Diagnostic } from "@linx/diagnostics";
import type { ElfSymbol, ObjectFile } from "@linx/elf";
import {
  commonName,
  type Definition,
  type InputFile,
  newChunk,
  syntheticSection,
} from "../input/input.ts";
import { error, placeOfSymbol } from "../input/report.ts";

/** One file's definition of a global name. */
export interface Candidate extends Definition {
  readonly file: InputFile;
}

const strengths = { weak: 0, common: 1, strong: 2 };

function strengthOf({ section, binding }: ElfSymbol): number {
  if (section === "common") return strengths.common;
  return binding === "weak" ? strengths.weak : strengths.strong;
}

/**
 * An object's symbols, with some bindings weakened. LLVM gives each body `f` a symbol
 * `f_stack_size`, which is strong even if `f` is weak or in a COMDAT group. Two copies of `f`
 * would then clash over it.
 */
export function withWeakSizes({
  sections,
  symbols,
}: ObjectFile): readonly ElfSymbol[] {
  const sizes = sections.find(({ name }) => name === ".stack_size");
  if (!sizes) return symbols;

  const weakened = new Set(
    symbols
      .filter(
        ({ binding, section }) =>
          typeof section === "object" && (binding === "weak" || section.group),
      )
      .map(({ name }) => `${name}_stack_size`),
  );
  return symbols.map((symbol) =>
    symbol.section === sizes &&
    symbol.binding === "global" &&
    weakened.has(symbol.name)
      ? { ...symbol, binding: "weak" }
      : symbol,
  );
}

/** An object's strong definitions, by name. */
export function strongSymbolsOf({
  symbols,
}: ObjectFile): Map<string, ElfSymbol> {
  const strong = symbols.filter(
    ({ binding, section }) =>
      binding === "global" && section !== "undefined" && section !== "common",
  );
  return new Map(strong.map((symbol) => [symbol.name, symbol]));
}

/** As a compiler defines the code of a template: weakly, in a COMDAT group. */
export function isWeakTemplate({ symbol, chunk }: Candidate): boolean {
  return (
    symbol.binding === "weak" &&
    chunk?.section.group !== undefined &&
    chunk.section.flags.execute
  );
}

export function clashes(a: Candidate, b: Candidate): boolean {
  return (
    strengthOf(a.symbol) === strengths.strong &&
    strengthOf(b.symbol) === strengths.strong
  );
}

/** Of two that are equally strong, the earlier holds. */
export function winnerOf(earlier: Candidate, later: Candidate): Candidate {
  const first = strengthOf(earlier.symbol);
  const second = strengthOf(later.symbol);
  if (first === strengths.common && second === strengths.common)
    return mergeCommons(earlier, later);
  return second > first ? later : earlier;
}

/** The larger of two common symbols, with the stricter alignment. */
function mergeCommons(a: Candidate, b: Candidate): Candidate {
  const { file, symbol } = b.symbol.size > a.symbol.size ? b : a;
  const { value } = b.symbol.value > a.symbol.value ? b.symbol : a.symbol;
  return { file, symbol: { ...symbol, value } };
}

export function allocateCommon({ file, symbol }: Candidate): Definition {
  const alignment = Math.max(1, Number(symbol.value));
  const section = syntheticSection(commonName, symbol.size, {
    type: "nobits",
    alignment,
  });
  return {
    symbol: { ...symbol, section, value: 0n },
    chunk: newChunk(section, file),
  };
}

export function duplicate(first: Candidate, second: Candidate): Diagnostic {
  return error(
    "duplicate-symbol",
    `\`${first.symbol.name}\` is defined in both ${first.file.input.name} and ${second.file.input.name}`,
    {
      location: placeOfSymbol(second.file.input, second.symbol),
      message: "defined again here",
    },
    {
      location: placeOfSymbol(first.file.input, first.symbol),
      message: "first defined here",
    },
  );
}

/** What happens when several files define one name. */
import type { Diagnostic } from "@linx/diagnostics";
import type { ElfSymbol, ObjectFile, Section } from "@linx/elf";
import { type Definition, type InputFile, newChunk } from "../input/input.ts";
import { error, placeOfSymbol } from "../input/report.ts";
import { commonName } from "../sections/output-sections.ts";

/** A file's bid for a name. The best is the name's definition, once it has storage. */
export interface Claim extends Definition {
  readonly file: InputFile;
}

const strengths = { weak: 0, common: 1, strong: 2 };

function strengthOf({ section, binding }: ElfSymbol): number {
  if (section === "common") return strengths.common;
  return binding === "weak" ? strengths.weak : strengths.strong;
}

/**
 * An object's symbols, as they bid. LLVM gives each body a word in `.stack_size`, whose symbol
 * is strong even if the body is weak or in a COMDAT group. It must yield wherever the body does.
 */
export function withWeakSizes({
  sections,
  symbols,
}: ObjectFile): readonly ElfSymbol[] {
  const sizes = sections.find(({ name }) => name === ".stack_size");
  if (!sizes) return symbols;

  const yielding = new Set(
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
    yielding.has(symbol.name)
      ? { ...symbol, binding: "weak" }
      : symbol,
  );
}

export function clashes(a: Claim, b: Claim): boolean {
  return (
    strengthOf(a.symbol) === strengths.strong &&
    strengthOf(b.symbol) === strengths.strong
  );
}

/** Of two that are equally strong, the earlier holds. */
export function winnerOf(earlier: Claim, later: Claim): Claim {
  const held = strengthOf(earlier.symbol);
  const bid = strengthOf(later.symbol);
  if (held === strengths.common && bid === strengths.common)
    return mergeCommons(earlier, later);
  return bid > held ? later : earlier;
}

/** The larger of two common symbols, with the stricter alignment. */
function mergeCommons(a: Claim, b: Claim): Claim {
  const { file, symbol } = b.symbol.size > a.symbol.size ? b : a;
  const { value } = b.symbol.value > a.symbol.value ? b.symbol : a.symbol;
  return { file, symbol: { ...symbol, value } };
}

export function allocateCommon({ file, symbol }: Claim): Definition {
  const section: Section = {
    name: commonName,
    type: "nobits",
    flags: { alloc: true, write: true, execute: false },
    address: 0,
    alignment: Math.max(1, Number(symbol.value)),
    size: symbol.size,
    bytes: new Uint8Array(),
    relocations: [],
  };
  return {
    symbol: { ...symbol, section, value: 0n },
    chunk: newChunk(section, file),
  };
}

export function duplicate(first: Claim, second: Claim): Diagnostic {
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

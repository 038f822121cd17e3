/** The object's symbols: those of the source, and the mapping symbols. */
import { type ElfSymbol, mappingSymbols, type Section } from "@linx/elf";
import {
  constantOf,
  type Evaluator,
  isProblem,
  placeOf,
} from "../expressions/evaluator.ts";
import { isExported, type SourceSymbol } from "../expressions/symbols.ts";
import { nowhere, type ProblemList } from "../problems.ts";
import { offsetOf, type SectionBuilder } from "../sections/builder.ts";

type Position = Pick<ElfSymbol, "section" | "value">;

interface Context {
  readonly evaluator: Evaluator;
  readonly problems: ProblemList;
  sectionOf(builder: SectionBuilder): Section;
}

export function localSymbol(
  name: string,
  type: ElfSymbol["type"],
  section: ElfSymbol["section"],
  offset = 0,
): ElfSymbol {
  const value = BigInt(offset);
  return {
    name,
    binding: "local",
    type,
    visibility: "default",
    section,
    value,
    size: 0,
  };
}

/** Gives nothing for a symbol that ELF cannot express. */
export function toElfSymbol(
  symbol: SourceSymbol,
  context: Context,
): ElfSymbol | undefined {
  const size = sizeOf(symbol, context);
  const position = positionOf(symbol, context);
  if (!position) return undefined;

  const { section, value } = position;
  const isThreadLocal = typeof section === "object" && section.flags.tls;
  return {
    name: symbol.name,
    binding: symbol.binding ?? (symbol.definition ? "local" : "global"),
    type: isThreadLocal ? "tls" : (symbol.type ?? "none"),
    visibility: symbol.visibility ?? "default",
    section,
    value: BigInt.asUintN(64, value),
    size,
  };
}

function positionOf(
  symbol: SourceSymbol,
  { evaluator, problems, sectionOf }: Context,
): Position | undefined {
  const { name, definition, definedAt: span = nowhere } = symbol;
  const refuse = (complaint: string): void =>
    problems.add({ code: "symbol", message: `\`${name}\` ${complaint}`, span });

  if (!definition) return { section: "undefined", value: 0n };
  if (definition.kind === "common") {
    if (symbol.binding === "weak") refuse("cannot be both weak and common");
    return { section: "common", value: BigInt(definition.alignment) };
  }

  const { start, end } = span;
  const result = evaluator.evaluate({ kind: "symbol", symbol, start, end });
  const value = constantOf(result);
  if (value !== undefined) return { section: "absolute", value };

  const place = placeOf(result);
  if (place)
    return {
      section: sectionOf(place.section),
      value: BigInt(offsetOf(place)),
    };

  if (isProblem(result)) problems.add(result);
  else if (isExported(symbol))
    refuse(
      "is global, so it must stand for a constant or a label of this file",
    );
  return undefined;
}

function sizeOf(
  { size, definition }: SourceSymbol,
  { evaluator, problems }: Context,
): number {
  if (definition?.kind === "common") return definition.size;
  if (!size) return 0;

  const result = evaluator.evaluate(size);
  const value = Number(constantOf(result));
  if (Number.isSafeInteger(value) && value >= 0) return value;

  const message = "a size must be a constant from 0 to 2^53 - 1";
  problems.add(
    isProblem(result) ? result : { code: "expression", message, span: size },
  );
  return 0;
}

/** `$d` where data begins in a code section, and `$x` where code resumes. */
export function mappingSymbolsOf(
  builder: SectionBuilder,
  section: Section,
): ElfSymbol[] {
  const runs = section.flags.execute ? builder.runs() : [];
  return runs
    .filter(({ start, end }) => start !== end)
    .filter(
      ({ content }, at, all) => content !== (all[at - 1]?.content ?? "code"),
    )
    .map(({ content, start }) =>
      localSymbol(mappingSymbols[content], "none", section, start),
    );
}

/** The symbols of the object: those of the source, and those that mark data. */
import { type ElfSymbol, mappingSymbols, type Section } from "@linx/elf";
import {
  constantOf,
  type Evaluator,
  isProblem,
  placeOf,
} from "../expressions/evaluator.ts";
import { isExported, type SourceSymbol } from "../expressions/symbol-table.ts";
import { nowhere, type Problem, type ProblemList } from "../problems.ts";
import {
  offsetOf,
  type Place,
  type SectionBuilder,
} from "../sections/section-builder.ts";

export type Whereabouts = Pick<ElfSymbol, "section" | "value">;

export function localSymbol(
  name: string,
  type: ElfSymbol["type"],
  { section, value }: Whereabouts,
): ElfSymbol {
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

export class SymbolConverter {
  readonly #sectionOf: (builder: SectionBuilder) => Section;
  readonly #evaluator: Evaluator;
  readonly #problems: ProblemList;

  constructor(
    sectionOf: (builder: SectionBuilder) => Section,
    evaluator: Evaluator,
    problems: ProblemList,
  ) {
    this.#sectionOf = sectionOf;
    this.#evaluator = evaluator;
    this.#problems = problems;
  }

  /** Gives nothing for a symbol that ELF cannot express. */
  convert(symbol: SourceSymbol): ElfSymbol | undefined {
    const size = this.#size(symbol);
    const whereabouts = this.#whereabouts(symbol);
    if (!whereabouts) return undefined;

    const { section, value } = whereabouts;
    const isThreadLocal = typeof section === "object" && section.flags.tls;
    return {
      name: symbol.name,
      binding: symbol.binding ?? (symbol.definition ? "local" : "global"),
      type: isThreadLocal ? "tls" : (symbol.type ?? "none"),
      visibility: symbol.visibility ?? "default",
      section,
      value,
      size,
    };
  }

  #whereabouts(symbol: SourceSymbol): Whereabouts | undefined {
    const { definition } = symbol;
    switch (definition?.kind) {
      case undefined:
        return { section: "undefined", value: 0n };
      case "constant":
        return absolute(definition.value);
      case "place":
        return this.#at(definition);
      case "common":
        if (symbol.binding === "weak")
          this.#refuse(symbol, "cannot be both weak and common");
        return { section: "common", value: BigInt(definition.alignment) };
      case "term":
        return this.#equated(symbol);
    }
  }

  #equated(symbol: SourceSymbol): Whereabouts | undefined {
    const { start, end } = symbol.definedAt ?? nowhere;
    const result = this.#evaluator.evaluate({
      kind: "symbol",
      symbol,
      start,
      end,
    });
    if (isProblem(result)) return this.#report(result);

    const constant = constantOf(result);
    if (constant !== undefined) return absolute(constant);

    const place = placeOf(result);
    if (place) return this.#at(place);

    if (isExported(symbol)) {
      this.#refuse(
        symbol,
        "is global, so it must stand for a constant or a label of this file",
      );
    }
    return undefined;
  }

  #at(place: Place): Whereabouts {
    const value = BigInt.asUintN(64, BigInt(offsetOf(place)));
    return { section: this.#sectionOf(place.section), value };
  }

  #size({ size, definition }: SourceSymbol): number {
    if (definition?.kind === "common") return definition.size;
    if (!size) return 0;

    const result = this.#evaluator.evaluate(size);
    const value = Number(constantOf(result));
    if (Number.isSafeInteger(value) && value >= 0) return value;

    const message = "a size must be a constant from 0 to 2^53 - 1";
    this.#report(
      isProblem(result) ? result : { code: "expression", message, span: size },
    );
    return 0;
  }

  #refuse({ name, definedAt }: SourceSymbol, complaint: string): void {
    const message = `\`${name}\` ${complaint}`;
    this.#report({ code: "symbol", message, span: definedAt ?? nowhere });
  }

  #report(problem: Problem): undefined {
    this.#problems.add(problem);
  }
}

function absolute(value: bigint): Whereabouts {
  return { section: "absolute", value: BigInt.asUintN(64, value) };
}

/** `$d` where data begins in a code section, and `$x` where code resumes. */
export function mappingSymbolsOf(
  builder: SectionBuilder,
  section: Section,
): ElfSymbol[] {
  if (!section.flags.execute) return [];

  const symbols: ElfSymbol[] = [];
  let current = "code";
  builder.runs.forEach(({ content, place }, index) => {
    const start = offsetOf(place);
    const end = offsetOf(builder.runs[index + 1]?.place ?? builder.here());
    if (start === end || content === current) return;

    current = content;
    symbols.push(
      localSymbol(mappingSymbols[content], "none", {
        section,
        value: BigInt(start),
      }),
    );
  });
  return symbols;
}

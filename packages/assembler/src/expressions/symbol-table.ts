import type { Span } from "@linx/diagnostics";
import type { ElfSymbol } from "@linx/elf";
import type { Name, NumericLabelReference } from "@linx/parser";
import { Refusal } from "../problems.ts";
import type { Place } from "../sections/section-builder.ts";
import { NameMap } from "./name-map.ts";
import type { Term } from "./terms.ts";

export type Definition =
  | (Place & { readonly kind: "place" })
  | { readonly kind: "constant"; readonly value: bigint }
  | { readonly kind: "term"; readonly term: Term }
  | {
      readonly kind: "common";
      readonly size: number;
      readonly alignment: number;
    };

export interface SourceSymbol {
  readonly name: string;
  definition?: Definition;
  definedAt?: Span;
  /** Whether a later `.set` may give the name another value. */
  isVariable?: boolean;
  /** Means nothing outside this file, so it must be defined and is not listed. */
  isTemporary: boolean;
  binding?: ElfSymbol["binding"];
  type?: ElfSymbol["type"];
  visibility?: ElfSymbol["visibility"];
  size?: Term;
}

export function labelAt({ section, offset, stretches }: Place): Definition {
  return { kind: "place", section, offset, stretches };
}

/** A symbol that no name leads to: `.`, or one instance of a numeric label. */
export function anonymous(name: string, place?: Place): SourceSymbol {
  const symbol = undefinedSymbol(name);
  symbol.isTemporary = true;
  symbol.definition = place && labelAt(place);
  return symbol;
}

/** With every property from the start, all symbols have one shape, which is quicker to read. */
function undefinedSymbol(name: string): SourceSymbol {
  return {
    name,
    definition: undefined,
    definedAt: undefined,
    isVariable: false,
    isTemporary: name.startsWith(".L"),
    binding: undefined,
    type: undefined,
    visibility: undefined,
    size: undefined,
  };
}

export function isExported({ binding }: SourceSymbol): boolean {
  return binding === "global" || binding === "weak";
}

export class SymbolTable {
  /** In the order of their definitions. */
  readonly commons: SourceSymbol[] = [];
  readonly #named = new NameMap<SourceSymbol>();
  readonly #backward = new Map<number, SourceSymbol>();
  readonly #forward = new Map<number, SourceSymbol>();

  constructor(predefined: ReadonlyMap<string, bigint>) {
    for (const [name, value] of predefined) {
      const symbol = this.named(name);
      symbol.definition = { kind: "constant", value: BigInt.asIntN(64, value) };
      symbol.isVariable = true;
    }
  }

  all(): readonly SourceSymbol[] {
    return this.#named.values;
  }

  isDefined(name: string): boolean {
    return this.#named.get(name)?.definition !== undefined;
  }

  named(name: string): SourceSymbol {
    return this.#named.obtain(name, undefinedSymbol);
  }

  /** Itself, unless another has taken over its name, which makes it temporary. */
  successorOf(symbol: SourceSymbol): SourceSymbol {
    return symbol.isTemporary ? this.named(symbol.name) : symbol;
  }

  define(name: Name, definition: Definition, isVariable = false): SourceSymbol {
    if (name.name === ".") {
      const message = "`.` is not a symbol";
      throw new Refusal({ code: "symbol", message, span: name });
    }

    let symbol = this.named(name.name);
    if (symbol.definition) {
      if (!(symbol.isVariable && isVariable)) {
        const message = `\`${name.name}\` is already defined`;
        throw new Refusal({
          code: "symbol",
          message,
          span: name,
          earlier: symbol.definedAt,
        });
      }
      symbol = this.#supersede(symbol);
    }

    symbol.definition = definition;
    symbol.definedAt = name;
    symbol.isVariable = isVariable;
    if (definition.kind === "common") this.commons.push(symbol);
    return symbol;
  }

  /** One object serves as the place and the span, as a large source has many labels. */
  defineLabel(name: Name, { section, offset, stretches }: Place): void {
    const { start, end } = name;
    const kind = "place" as const;
    const label = { kind, section, offset, stretches, start, end };
    this.define(name, label).definedAt = label;
  }

  /** Earlier uses keep the old symbol, and so the value that it had then. */
  #supersede(old: SourceSymbol): SourceSymbol {
    const successor = { ...old };
    this.#named.replace(successor);
    old.isTemporary = true;
    old.binding = undefined;
    return successor;
  }

  numbered({ label, direction }: NumericLabelReference): SourceSymbol {
    if (direction === "backward") {
      return this.#backward.get(label) ?? anonymous(`${label}b`);
    }

    const symbol = this.#forward.get(label) ?? anonymous(`${label}f`);
    this.#forward.set(label, symbol);
    return symbol;
  }

  defineNumbered(label: number, place: Place): void {
    const symbol = this.#forward.get(label) ?? anonymous(`${label}b`);
    symbol.definition = labelAt(place);
    this.#forward.delete(label);
    this.#backward.set(label, symbol);
  }
}

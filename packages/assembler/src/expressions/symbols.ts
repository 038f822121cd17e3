import { getOrInsert, type Span } from "@linx/diagnostics";
import type { ElfSymbol } from "@linx/elf";
import type { Name, NumericLabelReference } from "@linx/parser";
import { Refusal } from "../problems.ts";
import type { SectionPlace } from "../sections/builder.ts";

import type { Term } from "./terms.ts";

export type Definition =
  | (SectionPlace & { readonly kind: "place" })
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

export function labelAt({
  section,
  offset,
  fragments,
}: SectionPlace): Definition {
  return { kind: "place", section, offset, fragments };
}

/** A symbol outside the table: `.`, or one instance of a numeric label. */
export function anonymous(name: string, place?: SectionPlace): SourceSymbol {
  const symbol = undefinedSymbol(name);
  symbol.isTemporary = true;
  symbol.definition = place && labelAt(place);
  return symbol;
}

/** Sets every property, so that all symbols have one hidden class in V8. */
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

export function isListed(symbol: SourceSymbol): boolean {
  return isExported(symbol) || (!symbol.isTemporary && !!symbol.definition);
}

export class SymbolTable {
  /** In the order of their definitions. */
  readonly commons: SourceSymbol[] = [];
  readonly #named = new Map<string, SourceSymbol>();
  readonly #backward = new Map<number, SourceSymbol>();
  readonly #forward = new Map<number, SourceSymbol>();
  /** The values of `--defsym` that nothing has looked at yet. */
  readonly #unread = new Map<string, bigint>();

  constructor(predefined: ReadonlyMap<string, bigint>) {
    for (const [name, value] of predefined) {
      const symbol = this.named(name);
      symbol.definition = { kind: "constant", value: BigInt.asIntN(64, value) };
      symbol.isVariable = true;
      this.#unread.set(name, symbol.definition.value);
    }
  }

  all(): Iterable<SourceSymbol> {
    return this.#named.values();
  }

  /** Those that the object lists, or whose definitions may have errors. Plain `.L` labels are left out. */
  significant(): SourceSymbol[] {
    return [...this.all()].filter(
      (symbol) =>
        isListed(symbol) || symbol.size || symbol.definition?.kind === "term",
    );
  }

  isDefined(name: string): boolean {
    this.#unread.delete(name);
    return this.#named.get(name)?.definition !== undefined;
  }

  named(name: string): SourceSymbol {
    if (this.#unread.size > 0) this.#unread.delete(name);
    return getOrInsert(this.#named, name, undefinedSymbol);
  }

  /** The symbol that has this name now. A `.set` may have superseded it, and made it temporary. */
  successorOf(symbol: SourceSymbol): SourceSymbol {
    return symbol.isTemporary ? this.named(symbol.name) : symbol;
  }

  define(name: Name, definition: Definition, isVariable = false): SourceSymbol {
    if (name.name === ".") {
      const message = "`.` is not a symbol";
      throw new Refusal({ code: "symbol", message, span: name });
    }

    if (isVariable) this.#checkOverride(name, definition);
    let symbol = this.named(name.name);
    if (symbol.definition) {
      if (!(symbol.isVariable && isVariable)) {
        const message = `\`${name.name}\` is already defined`;
        const earlier = symbol.definedAt;
        throw new Refusal({ code: "symbol", message, span: name, earlier });
      }

      // Earlier uses keep the old symbol, and so the value that it had then.
      const old = symbol;
      symbol = { ...old };
      this.#named.set(old.name, symbol);
      old.isTemporary = true;
      old.binding = undefined;
    }

    symbol.definition = definition;
    symbol.definedAt = name;
    symbol.isVariable = isVariable;
    if (definition.kind === "common") this.commons.push(symbol);
    return symbol;
  }

  #checkOverride(name: Name, definition: Definition): void {
    const given = this.#unread.get(name.name);
    if (given === undefined) return;
    if (definition.kind === "constant" && definition.value === given) return;

    throw new Refusal({
      code: "symbol",
      message: `this replaces \`--defsym ${name.name}=${given}\` before anything has used it`,
      span: name,
      help: `to make it a default, put it between \`.ifndef ${name.name}\` and \`.endif\``,
    });
  }

  /** One object serves as both definition and span, which saves an allocation for each label. */
  defineLabel(name: Name, { section, offset, fragments }: SectionPlace): void {
    const { start, end } = name;
    const kind = "place" as const;
    const label = { kind, section, offset, fragments, start, end };
    this.define(name, label).definedAt = label;
  }

  numbered({ label, direction }: NumericLabelReference): SourceSymbol {
    if (direction === "backward") {
      return this.#backward.get(label) ?? anonymous(`${label}b`);
    }

    return getOrInsert(this.#forward, label, () => anonymous(`${label}f`));
  }

  defineNumbered(label: number, place: SectionPlace): void {
    const symbol = this.#forward.get(label) ?? anonymous(`${label}b`);
    symbol.definition = labelAt(place);
    this.#forward.delete(label);
    this.#backward.set(label, symbol);
  }
}

import type { ElfSymbol } from "@linx/elf";
import type { Expression, Name } from "@linx/parser";
import { constantOf, isProblem, placeOf } from "../expressions/evaluator.ts";
import {
  type Definition,
  labelAt,
  type SourceSymbol,
} from "../expressions/symbols.ts";
import type { Term } from "../expressions/terms.ts";
import { Refusal } from "../problems.ts";
import type { Assembly } from "../state/assembly.ts";
import { byteAlignment } from "./alignment.ts";
import type { Call, Directive } from "./call.ts";
import { advanceTo } from "./space.ts";

const types = new Map<string, ElfSymbol["type"]>([
  ["function", "function"],
  ["object", "object"],
  // In a static link, the COMDAT group that such an object comes in makes it unique.
  ["gnu_unique_object", "object"],
  ["tls_object", "tls"],
  ["notype", "none"],
  ["stt_func", "function"],
  ["stt_object", "object"],
  ["stt_tls", "tls"],
  ["stt_notype", "none"],
]);

function forEachSymbol(change: (symbol: SourceSymbol) => void): Directive {
  return (call, { symbols }) => {
    do change(symbols.named(call.symbol().name));
    while (call.hasMore);
  };
}

export function binding(value: ElfSymbol["binding"]): Directive {
  return forEachSymbol((symbol) => {
    // A weak symbol is global already.
    if (symbol.binding !== "weak" || value !== "global") symbol.binding = value;
  });
}

/** What is not defined is left to the linker anyway. */
export function external(call: Call): void {
  do call.symbol();
  while (call.hasMore);
}

export function visibility(value: ElfSymbol["visibility"]): Directive {
  return forEachSymbol((symbol) => {
    symbol.visibility = value;
  });
}

export function type(call: Call, { symbols }: Assembly): void {
  const symbol = symbols.named(call.symbol().name);
  const value = types.get(call.keyword("a symbol type"));
  if (!value) {
    throw call.refusal(
      "unknown symbol type; the types are @function, @object, @tls_object and @notype",
    );
  }
  symbol.type = value;
}

export function size(call: Call, assembly: Assembly): void {
  const symbol = assembly.symbols.named(call.symbol().name);
  symbol.size = assembly.bind(call.expression("a size"));
}

export function common(scope: "global" | "local"): Directive {
  return (call, { symbols }) => {
    const name = call.symbol();
    const size = call.integer("a size", 0);
    const natural = [1, 2, 4, 8].find((each) => size <= each) ?? 16;
    const alignment = call.optional(() => byteAlignment(call)) ?? natural;

    const symbol = symbols.define(name, { kind: "common", size, alignment });
    if (scope === "local" || !symbol.binding) symbol.binding = scope;
    symbol.type ??= "object";
    symbol.size ??= { ...name, kind: "number", value: BigInt(size) };
  };
}

export function equate(kind: "variable" | "once"): Directive {
  return (call, assembly) => {
    const name = call.take("a symbol", "name");
    assign(assembly, name, call.expression(), kind === "variable");
  };
}

export function assign(
  assembly: Assembly,
  name: Name,
  expression: Expression,
  isVariable: boolean,
): void {
  const term = assembly.bind(expression);
  if (name.name === "." && isVariable) {
    advanceTo(term, assembly);
    return;
  }

  const definition = definitionOf(term, assembly);
  const symbol = assembly.symbols.define(name, definition, isVariable);
  if (definition.kind !== "constant") assembly.equated.set(symbol, term);
}

/** Folds a known value at once. Otherwise `.set i, i + 1` in a loop would build an ever deeper term. */
function definitionOf(term: Term, assembly: Assembly): Definition {
  const result = assembly.evaluate(term);
  if (isProblem(result) && result.code === "limit") throw new Refusal(result);

  const value = constantOf(result);
  if (value !== undefined) return { kind: "constant", value };

  const place = placeOf(result);
  return place ? labelAt(place) : { kind: "term", term };
}

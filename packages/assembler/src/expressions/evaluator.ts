/**
 * Evaluates a term to `plus - minus + addend`, the most that a relocation can express, like
 * LLVM's `MCValue`. Two labels of one section cancel as soon as they meet, so that their
 * distance can go into any arithmetic: `x + (end - start) / 4` gives `x` and an addend.
 */
import type { Span } from "@linx/diagnostics";
import type { Problem } from "../problems.ts";
import { offsetOf, type SectionPlace } from "../sections/builder.ts";
import {
  binaryOperations,
  comparisons,
  unaryOperations,
  whyUndefined,
  wrap,
} from "./arithmetic.ts";
import type { Definition, SourceSymbol } from "./symbols.ts";
import type {
  BinaryTerm,
  ModifiedTerm,
  SymbolTerm,
  Term,
  UnaryTerm,
} from "./terms.ts";

/** The limit on nested operators and on chains of `.set`, together. */
const maxDepth = 1000;

/** A symbol's address. There is no place if it is common or undefined. */
export interface Address {
  readonly symbol: SourceSymbol;
  readonly place?: SectionPlace;
}

export interface RelocatableValue {
  readonly addend: bigint;
  readonly plus?: Address;
  readonly minus?: Address;
  readonly modifier?: string;
}

/** Sets every property, so that all values have one hidden class in V8. */
function relocatable(
  addend: bigint,
  plus?: Address,
  minus?: Address,
  modifier?: string,
): RelocatableValue {
  return { addend, plus, minus, modifier };
}

export type Result = RelocatableValue | Problem;

export function isProblem(result: Result): result is Problem {
  return "code" in result;
}

export function constantOf(result: Result): bigint | undefined {
  if (isProblem(result)) return undefined;
  const { plus, minus, modifier, addend } = result;
  return plus || minus || modifier ? undefined : addend;
}

/** The undefined symbol, if any, that keeps a result from being a constant. */
export function undefinedIn(result: Result): string | undefined {
  if (isProblem(result)) return result.undefinedSymbol;
  return [result.plus, result.minus].find(
    (address) => address && !address.symbol.definition,
  )?.symbol.name;
}

/** The place that a value points to, if it is a label plus at most 2^32. */
export function placeOf(result: Result): SectionPlace | undefined {
  if (isProblem(result)) return undefined;
  const { plus, minus, modifier, addend } = result;
  const offset = Number(addend);
  if (!plus?.place || minus || modifier || Math.abs(offset) > 2 ** 32)
    return undefined;
  const { section, fragments } = plus.place;
  return { section, offset: plus.place.offset + offset, fragments };
}

/** It caches the values of symbols, so each layout needs a new one. */
export class Evaluator {
  /** While reading, symbols may yet be defined and fragments may yet change. */
  readonly #stage: "reading" | "laid out";
  #results: Map<Definition, Result | "in progress"> | undefined;
  #depth = 0;

  constructor(stage: "reading" | "laid out") {
    this.#stage = stage;
  }

  evaluate(term: Term): Result {
    if (this.#depth >= maxDepth) {
      const message = `symbols are defined by one another more than ${maxDepth} steps deep`;
      return { code: "limit", message, span: term };
    }

    this.#depth++;
    const result = this.#reduce(term);
    this.#depth--;
    return result;
  }

  #reduce(term: Term): Result {
    switch (term.kind) {
      case "number":
        return relocatable(wrap(term.value));
      case "symbol":
        return this.#symbol(term);
      case "unary":
        return this.#unary(term);
      case "binary":
        return this.#binary(term);
      case "modified":
        return this.#modified(term);
    }
  }

  #symbol(term: SymbolTerm): Result {
    const { symbol } = term;
    const { definition } = symbol;
    switch (definition?.kind) {
      case "constant":
        return relocatable(definition.value);
      case "place":
        return relocatable(0n, { symbol, place: definition });
      case "term":
        return this.#equated(term, definition);
      case "common":
      case undefined:
        break;
    }

    const { name, binding, isTemporary } = symbol;
    const isLocal = binding ? binding === "local" : isTemporary;
    if (!definition && isLocal && this.#stage === "laid out") {
      const message = `the local label \`${name}\` is not defined`;
      return { code: "symbol", message, span: term, undefinedSymbol: name };
    }
    return relocatable(0n, { symbol, place: undefined });
  }

  #equated(
    term: SymbolTerm,
    definition: Definition & { kind: "term" },
  ): Result {
    const { symbol } = term;
    this.#results ??= new Map();

    let result = this.#results.get(definition);
    if (result === "in progress") {
      const message = `\`${symbol.name}\` is defined in terms of itself`;
      return { code: "symbol", message, span: term };
    }
    if (!result) {
      this.#results.set(definition, "in progress");
      result = this.evaluate(definition.term);
      this.#results.set(definition, result);
    }

    // An alias of a label is a label, with a binding of its own.
    const place = placeOf(result);
    return place ? relocatable(0n, { symbol, place }) : result;
  }

  #unary({ operator, operand }: UnaryTerm): Result {
    const value = this.evaluate(operand);
    if (isProblem(value) || operator === "+") return value;
    if (operator === "-" && !value.modifier) return negate(value);

    const constant = constantOf(value);
    if (constant === undefined) return notConstant(operator, value, operand);
    return relocatable(wrap(unaryOperations[operator](constant)));
  }

  #binary(term: BinaryTerm): Result {
    const { operator } = term;
    const left = this.evaluate(term.left);
    if (isProblem(left)) return left;
    const right = this.evaluate(term.right);
    if (isProblem(right)) return right;

    if (operator === "+") return this.#sum(left, right, term);
    if (operator === "-" && !right.modifier)
      return this.#sum(left, negate(right), term);

    // Two addresses compare as their distance does with zero.
    if (comparisons.has(operator) && left.plus && !right.modifier) {
      const distance = constantOf(this.#sum(left, negate(right), term));
      if (distance !== undefined)
        return relocatable(binaryOperations[operator](distance, 0n));
    }

    const a = constantOf(left);
    if (a === undefined) return notConstant(operator, left, term.left);
    const b = constantOf(right);
    if (b === undefined) return notConstant(operator, right, term.right);

    const message = whyUndefined(operator, b);
    if (message) return { code: "expression", message, span: term.right };
    return relocatable(wrap(binaryOperations[operator](a, b)));
  }

  #sum(left: RelocatableValue, right: RelocatableValue, span: Span): Result {
    let addend = left.addend + right.addend;

    // `x@plt + 4` is the usual spelling, but `%tpcrel_lo(x) + 4` would mislead.
    const modifier = left.modifier ?? right.modifier;
    const other = left.modifier ? right : left;
    if (
      modifier &&
      (modifier.startsWith("%") || constantOf(other) === undefined)
    ) {
      const message = `\`${modifier}\` must apply to the whole expression`;
      return { code: "expression", message, span };
    }

    const pluses = [left.plus, right.plus].filter((each) => each !== undefined);
    const minuses: Address[] = [];
    for (const minus of [left.minus, right.minus]) {
      if (!minus) continue;
      const index = pluses.findIndex((plus) => this.#cancels(plus, minus));
      const plus = pluses[index];
      if (!plus) {
        minuses.push(minus);
        continue;
      }
      pluses.splice(index, 1);
      addend += BigInt(offsetIn(plus) - offsetIn(minus));
    }

    if (pluses.length > 1 || minuses.length > 1) {
      return { code: "expression", message: "cannot add two addresses", span };
    }
    return relocatable(wrap(addend), pluses[0], minuses[0], modifier);
  }

  #cancels(a: Address, b: Address): boolean {
    if (a.symbol === b.symbol) return true;
    if (!a.place || a.place.section !== b.place?.section) return false;
    return (
      this.#stage === "laid out" ||
      a.place.section.isFixedBetween(a.place, b.place)
    );
  }

  #modified({ modifier, operand }: ModifiedTerm): Result {
    const value = this.evaluate(operand);
    if (isProblem(value)) return value;
    const { addend, plus, minus } = value;
    if (!value.modifier) return relocatable(addend, plus, minus, modifier);

    const message = `\`${modifier}\` and \`${value.modifier}\` cannot be combined`;
    return { code: "expression", message, span: operand };
  }
}

function offsetIn({ place }: Address): number {
  return place ? offsetOf(place) : 0;
}

function negate({ addend, plus, minus }: RelocatableValue): RelocatableValue {
  return relocatable(wrap(-addend), minus, plus);
}

function notConstant(
  operator: string,
  value: RelocatableValue,
  span: Span,
): Problem {
  const message = `\`${operator}\` needs a constant here, not an address`;
  const undefinedSymbol = undefinedIn(value);
  return { code: "expression", message, span, undefinedSymbol };
}

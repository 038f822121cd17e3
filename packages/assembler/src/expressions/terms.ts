/**
 * What `.`, `1b` and a variable mean depends on where they are written. A term
 * is an expression with all of those looked up, which can be evaluated later.
 */
import type { Span } from "@linx/diagnostics";
import {
  asWritten,
  type BinaryOperator,
  type Expression,
  isNamedValue,
  type NumberLiteral,
  type UnaryOperator,
} from "@linx/parser";
import { Refusal } from "../problems.ts";
import type { SectionBuilder } from "../sections/builder.ts";
import { anonymous, type SourceSymbol, type SymbolTable } from "./symbols.ts";

export interface SymbolTerm extends Span {
  readonly kind: "symbol";
  readonly symbol: SourceSymbol;
}

export interface UnaryTerm extends Span {
  readonly kind: "unary";
  readonly operator: UnaryOperator;
  readonly operand: Term;
}

export interface BinaryTerm extends Span {
  readonly kind: "binary";
  readonly operator: BinaryOperator;
  readonly left: Term;
  readonly right: Term;
}

export interface ModifiedTerm extends Span {
  readonly kind: "modified";
  readonly modifier: string;
  readonly operand: Term;
}

export type Term =
  NumberLiteral | SymbolTerm | UnaryTerm | BinaryTerm | ModifiedTerm;

export function bind(
  expression: Expression,
  symbols: SymbolTable,
  section: SectionBuilder,
): Term {
  const { kind, start, end } = expression;
  switch (kind) {
    case "number":
      return expression;
    case "name": {
      const name = asWritten(expression);
      if (isNamedValue(expression)) {
        const message = `\`${name}\` is a named value, and not a number or an address`;
        throw new Refusal({ code: "operand", message, span: expression });
      }
      const symbol =
        name === "." ? anonymous(name, section.here()) : symbols.named(name);
      return { kind: "symbol", symbol, start, end };
    }
    case "numericLabel": {
      const symbol = symbols.numbered(expression);
      return { kind: "symbol", symbol, start, end };
    }
    case "unary": {
      const operand = bind(expression.operand, symbols, section);
      return { kind, operator: expression.operator, operand, start, end };
    }
    case "modified": {
      const operand = bind(expression.operand, symbols, section);
      return { kind, modifier: expression.modifier, operand, start, end };
    }
    case "binary": {
      const left = bind(expression.left, symbols, section);
      const right = bind(expression.right, symbols, section);
      return { kind, operator: expression.operator, left, right, start, end };
    }
  }
}

/** Whether the term is made of numbers alone. */
export function isLiteral(term: Term): boolean {
  switch (term.kind) {
    case "number":
      return true;
    case "symbol":
    case "modified":
      return false;
    case "unary":
      return isLiteral(term.operand);
    case "binary":
      return isLiteral(term.left) && isLiteral(term.right);
  }
}

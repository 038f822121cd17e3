/** What a linker script says. */
import type { SourceFile, Span } from "@linx/diagnostics";

/** A link may have several scripts, so a place names its own. */
export interface Place extends Span {
  readonly source: SourceFile;
}

export interface ScriptWord {
  readonly text: string;
  readonly place: Place;
}

export type Command = Entry | Memory | Sections | Assignment | Output;

export interface Entry {
  readonly kind: "entry";
  readonly symbol: ScriptWord;
}

export interface Memory {
  readonly kind: "memory";
  readonly regions: readonly Region[];
}

export interface Region {
  readonly name: ScriptWord;
  /** Such as `rx` or `rw!x`, in lower case. */
  readonly attributes: string;
  readonly origin: Expression;
  readonly length: Expression;
}

export interface Sections {
  readonly kind: "sections";
  readonly commands: readonly (Entry | Assignment | Output)[];
}

/** `x += 1` arrives as `x = x + 1`. The target may be `.`. */
export interface Assignment {
  readonly kind: "assignment";
  readonly target: ScriptWord;
  readonly value: Expression;
  readonly isProvided: boolean;
}

/** The name of the output whose inputs are left out. */
export const discard = "/DISCARD/";

export interface Output {
  readonly kind: "output";
  readonly name: ScriptWord;
  readonly address?: Expression;
  readonly isNoLoad: boolean;
  readonly alignment?: Expression;
  readonly contents: readonly (Assignment | Selection)[];
  readonly region?: ScriptWord;
}

/** `*(.text .text.*)` */
export interface Selection {
  readonly kind: "selection";
  readonly file: ScriptWord;
  readonly patterns: readonly Pattern[];
  readonly isKept: boolean;
}

export interface Pattern {
  readonly glob: string;
  readonly order?: "name" | "priority";
}

/** C's, unlike those of the assembler. */
// biome-ignore format: a line per level
export const precedence = {
  "*": 9, "/": 9, "%": 9,
  "+": 8, "-": 8,
  "<<": 7, ">>": 7,
  "<": 6, "<=": 6, ">": 6, ">=": 6,
  "==": 5, "!=": 5,
  "&": 4,
  "|": 3,
  "&&": 2,
  "||": 1,
} as const;

export type BinaryOperator = keyof typeof precedence;
export type UnaryOperator = "-" | "+" | "~" | "!";

/** The functions that take the name of a region or of an output section. */
export type Property = "ORIGIN" | "LENGTH" | "ADDR" | "SIZEOF";

export type Expression = { readonly place: Place } & (
  | { readonly kind: "number"; readonly value: bigint }
  | { readonly kind: "symbol"; readonly name: string }
  | { readonly kind: "headers" }
  | {
      readonly kind: "property";
      readonly property: Property;
      readonly owner: string;
    }
  | {
      readonly kind: "unary";
      readonly operator: UnaryOperator;
      readonly operands: readonly [Expression];
    }
  | {
      readonly kind: "binary";
      readonly operator: BinaryOperator;
      readonly operands: readonly [Expression, Expression];
    }
  | {
      readonly kind: "align";
      readonly operands: readonly [value: Expression, alignment: Expression];
    }
  | {
      readonly kind: "choice";
      readonly operands: readonly [Expression, Expression, Expression];
    }
);

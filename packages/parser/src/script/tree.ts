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

export type Command =
  | Directive
  | Memory
  | ProgramHeaders
  | Sections
  | Assignment
  | Assertion
  | Output;

/** A command that only lists names, such as `ENTRY(_start)`. */
export interface Directive {
  readonly kind: "directive";
  readonly name:
    | "ENTRY"
    | "EXTERN"
    | "OUTPUT_ARCH"
    | "OUTPUT_FORMAT"
    | "SEARCH_DIR";
  readonly words: readonly ScriptWord[];
}

export interface ProgramHeaders {
  readonly kind: "segments";
  readonly segments: readonly Segment[];
}

/** `text PT_LOAD FILEHDR PHDRS FLAGS(5);` */
export interface Segment {
  readonly name: ScriptWord;
  readonly type: string;
  readonly hasHeaders: boolean;
  readonly flags?: Expression;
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
  readonly commands: readonly Command[];
}

/** `x += 1` arrives as `x = x + 1`. The target may be `.`. */
export interface Assignment {
  readonly kind: "assignment";
  readonly target: ScriptWord;
  readonly value: Expression;
  readonly isProvided: boolean;
  readonly isHidden: boolean;
}

export interface Assertion {
  readonly kind: "assertion";
  readonly condition: Expression;
  readonly message: ScriptWord;
}

/** `LONG(1)` */
export interface Datum {
  readonly kind: "datum";
  readonly size: number;
  readonly value: Expression;
}

/** The name of the output whose inputs are left out. */
export const discard = "/DISCARD/";

export interface Output {
  readonly kind: "output";
  readonly name: ScriptWord;
  readonly address?: Expression;
  readonly type?: "NOLOAD" | "INFO" | "COPY";
  readonly loadAddress?: Expression;
  readonly alignment?: Expression;
  readonly constraint?: "ONLY_IF_RO" | "ONLY_IF_RW";
  readonly contents: readonly (Assignment | Assertion | Datum | Selection)[];
  readonly region?: ScriptWord;
  readonly loadRegion?: ScriptWord;
  readonly segments: readonly ScriptWord[];
}

/** `*(.text .text.*)` */
export interface Selection {
  readonly kind: "selection";
  readonly file: ScriptWord;
  readonly sortsFiles: boolean;
  /** The files that all its patterns pass over. */
  readonly excluded: readonly string[];
  readonly patterns: readonly Pattern[];
  readonly isKept: boolean;
}

export type Order = "name" | "alignment" | "priority";

export interface Pattern {
  readonly glob: string;
  readonly place: Place;
  /** The first decides, and the second breaks ties. */
  readonly orders: readonly Order[];
  /** The patterns of `EXCLUDE_FILE`. */
  readonly excluded: readonly string[];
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

/** The functions that take a name: of a region, an output section, a symbol or a constant. */
export const properties = [
  "ORIGIN",
  "LENGTH",
  "ADDR",
  "LOADADDR",
  "SIZEOF",
  "ALIGNOF",
  "DEFINED",
  "CONSTANT",
] as const;
export type Property = (typeof properties)[number];

/** The functions that take values, and how many. */
export const arities = {
  ABSOLUTE: [1],
  ALIGN: [1, 2],
  DATA_SEGMENT_ALIGN: [2],
  DATA_SEGMENT_END: [1],
  DATA_SEGMENT_RELRO_END: [2],
  LOG2CEIL: [1],
  MAX: [2],
  MIN: [2],
} as const;
export type FunctionName = keyof typeof arities;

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
      readonly kind: "call";
      readonly name: FunctionName;
      readonly operands: readonly [Expression, Expression?];
    }
  | {
      readonly kind: "choice";
      readonly operands: readonly [Expression, Expression, Expression];
    }
);

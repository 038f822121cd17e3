/**
 * What the parser makes of a text. It knows the shapes of operands and no
 * instruction or register: `a1.sw<<2` is a name shifted by a number, and
 * `t#1.reuse` is a name.
 */
import type { Span } from "@linx/diagnostics";

export interface NumberLiteral extends Span {
  readonly kind: "number";
  readonly value: bigint;
}

/** A symbol, a register, a keyword such as `COND`, a named value such as `%x.fs`, or `.`, in its own case. */
export interface Name extends Span {
  readonly kind: "name";
  readonly name: string;
  /** Set where `name` is the register of an alias. As a symbol or a keyword, the word is still this. */
  readonly alias?: string;
}

export function asWritten({ name, alias }: Name): string {
  return alias ?? name;
}

/** Whether it is `%x`, perhaps shifted. No other expression holds a named value. */
export function isNamedValue(operand: Operand): boolean {
  const name = operand.kind === "binary" ? operand.left : operand;
  return name.kind === "name" && name.name.startsWith("%");
}

/** `1f` or `1b`. */
export interface NumericLabelReference extends Span {
  readonly kind: "numericLabel";
  readonly label: number;
  readonly direction: "forward" | "backward";
}

export type UnaryOperator = "-" | "+" | "~" | "!";

export interface Unary extends Span {
  readonly kind: "unary";
  readonly operator: UnaryOperator;
  readonly operand: Expression;
}

// biome-ignore format: a line per level of precedence, tightest first
export type BinaryOperator =
  | "*" | "/" | "%" | "<<" | ">>"
  | "|" | "&" | "^" | "!"
  | "+" | "-"
  | "==" | "!=" | "<" | "<=" | ">" | ">="
  | "&&"
  | "||";

export interface Binary extends Span {
  readonly kind: "binary";
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

/** `%tpcrel_hi(x)` or `x@got`. The modifier keeps its sigil, in lower case. */
export interface Modified extends Span {
  readonly kind: "modified";
  readonly modifier: string;
  readonly operand: Expression;
}

export type Expression =
  NumberLiteral | Name | NumericLabelReference | Unary | Binary | Modified;

export const expressionKinds: readonly Expression["kind"][] = [
  "number",
  "name",
  "numericLabel",
  "unary",
  "binary",
  "modified",
];

/** `[a0, 8]` or `[]`. */
export interface Brackets extends Span {
  readonly kind: "brackets";
  readonly items: readonly Operand[];
}

/** `->a0` or `->t<4KB>`. In `->a0, a1` the second is a plain name. */
export interface Destination extends Span {
  readonly kind: "destination";
  readonly register: Name;
  /** What stands between the angle brackets. One token, such as `4KB` or `8`, is a name, and so is none. */
  readonly size?: Expression;
}

/** `->[a0, a1]`. */
export interface DestinationList extends Span {
  readonly kind: "destinations";
  readonly items: readonly Operand[];
}

/** `S<1KB>`, with no arrow of its own. */
export interface Sized extends Span {
  readonly kind: "sized";
  readonly register: Name;
  readonly size: Expression;
}

/** `LB0:64`. */
export interface Labelled extends Span {
  readonly kind: "labelled";
  readonly label: Name;
  readonly value: Expression;
}

/** `<LB0:64, VS8>` or `<>`. */
export interface Angles extends Span {
  readonly kind: "angles";
  readonly items: readonly (Labelled | Expression)[];
}

/** `ra ~ s1`. */
export interface RegisterRange extends Span {
  readonly kind: "range";
  readonly first: Name;
  readonly last: Name;
}

/** `sp!`. */
export interface Writeback extends Span {
  readonly kind: "writeback";
  readonly register: Name;
}

/** `ra=1f`. The key is in lower case. */
export interface Keyword extends Span {
  readonly kind: "keyword";
  readonly key: string;
  readonly value: Expression;
}

export type Operand =
  | Expression
  | Brackets
  | Angles
  | Destination
  | DestinationList
  | Sized
  | RegisterRange
  | Writeback
  | Keyword;

const kindsOfExpression = new Set<string>(expressionKinds);

export function isExpression(operand: Operand): operand is Expression {
  return kindsOfExpression.has(operand.kind);
}

/** Commas between operands are optional, and leave no trace. */
export interface InstructionStatement extends Span {
  readonly kind: "instruction";
  readonly mnemonic: Name;
  readonly operands: readonly Operand[];
}

export interface StringLiteral extends Span {
  readonly kind: "string";
  /** In UTF-8, with the escapes replaced. */
  readonly bytes: Uint8Array;
}

/** `@function` or `%function`. The name has no sigil. */
export interface Tag extends Span {
  readonly kind: "tag";
  readonly name: string;
}

/** A section name or a floating-point number, which are not expressions. */
export interface Word extends Span {
  readonly kind: "word";
  readonly text: string;
}

/** The gap in `.p2align 4,,15`. */
export interface Omitted extends Span {
  readonly kind: "omitted";
}

export type Argument = Expression | StringLiteral | Tag | Word | Omitted;

export interface DirectiveStatement extends Span {
  readonly kind: "directive";
  /** With its dot, in its own case. */
  readonly name: Name;
  readonly arguments: readonly Argument[];
}

/** `name:`. What follows on the line is a statement of its own. */
export interface LabelStatement extends Span {
  readonly kind: "label";
  readonly name: Name;
}

/** `1:`. */
export interface NumericLabelStatement extends Span {
  readonly kind: "numericLabel";
  readonly label: number;
}

/** `name = value`. */
export interface AssignmentStatement extends Span {
  readonly kind: "assignment";
  readonly name: Name;
  readonly value: Expression;
}

export interface SyntaxProblem {
  readonly code: "syntax" | "limit";
  readonly message: string;
  readonly help?: string;
  readonly span: Span;
}

/** A statement that could not be read. Parsing resumes at the next one. */
export interface MalformedStatement extends Span {
  readonly kind: "malformed";
  /** The name that it begins with, if it does. */
  readonly name?: Name;
  readonly problem: SyntaxProblem;
}

export interface Lexeme extends Span {
  readonly kind: "name" | "string" | "operator" | "stray" | "other";
  readonly text: string;
  /** Whether a space or a comment stands before it. */
  readonly isSpaced: boolean;
}

/** A statement that the listener wanted unparsed: a macro call, or a line that is passed over. */
export interface VerbatimStatement extends Span {
  readonly kind: "verbatim";
  /** Its first token, of whatever kind. */
  readonly name: Name;
  readonly lexemes: readonly Lexeme[];
}

/** What a listener stores with a line in the line cache: three words that mean nothing to the parser. Each hit gets its own copy. */
export interface Payload {
  readonly index: number;
  low: number;
  high: number;
}

/** The word in which lines of one shape differ: a number or a name. */
export interface Placeholder extends Span {
  readonly value: number | string;
}

/** A hit in the line cache: a statement that was not parsed. */
export interface CachedStatement extends Span, Payload {
  readonly placeholder: Placeholder | undefined;
}

export type Statement =
  | VerbatimStatement
  | InstructionStatement
  | DirectiveStatement
  | LabelStatement
  | NumericLabelStatement
  | AssignmentStatement
  | MalformedStatement;

/**
 * How operands are written, as a small grammar that is data. The encoder walks
 * it in one direction to match a statement, and in the other to print one.
 */

import type { RuleCode } from "../rules/index.ts";
import type { FieldValues } from "./layout.ts";
import type { RelocationRole } from "./relocation-roles.ts";
import type { Spelling } from "./spelling.ts";

/** A number, which is `field * unit + bias`. */
export interface Immediate {
  readonly kind: "immediate";
  /** Absent where the text must repeat a fixed number, which is then `bias`. */
  readonly field?: string;
  /** `either` takes a signed number or an unsigned bit pattern. */
  readonly range: "signed" | "unsigned" | "either";
  readonly unit: number;
  readonly bias: number;
  /** A second field, by which the first is shifted left. */
  readonly shiftField?: string;
  /** Whether the number is a distance from the instruction, written as a label. */
  readonly relative?: boolean;
  /** By modifier, such as `%tpcrel_hi` or `@got`. The empty one is a bare symbol. */
  readonly relocations?: Readonly<Record<string, RelocationRole>>;
  /** Words that mean something else here, and so are not taken for later symbols. */
  readonly keywords?: Spelling;
  /** Set where a number that is too large for the field breaks a rule. */
  readonly excess?: Refusal;
}

/** `a1.sw`, or with a shift `a1.sw<<2`. A shift of zero is not written. */
export interface WordSyntax {
  readonly kind: "word";
  readonly spelling: Spelling;
  readonly shift?: Immediate;
}

/** `->a0`, or with a size `->t<4KB>`. */
export interface Arrow {
  readonly kind: "arrow";
  readonly spelling: Spelling;
  readonly size?: Spelling;
}

/**
 * `brackets` is a sequence within `[ ]`, and `anyOrder` one that may be
 * shuffled. Of a `choice`, the item that takes the most operands is read, and
 * the first that fits the fields is printed.
 */
export interface Group {
  readonly kind: "sequence" | "brackets" | "anyOrder" | "choice";
  readonly items: readonly Syntax[];
}

/** No text, and these field values. */
export interface Implied {
  readonly kind: "implied";
  readonly values: FieldValues;
}

/** What has been read up to here has no encoding, because a rule forbids it. */
export interface Refusal {
  readonly kind: "refusal";
  readonly rule: RuleCode;
  readonly help?: string;
  /** In place of the text of the rule. */
  readonly message?: string;
}

export type Syntax =
  | Immediate
  | WordSyntax
  | Arrow
  // `ra ~ s1`
  | {
      readonly kind: "range";
      readonly first: Spelling;
      readonly last: Spelling;
    }
  // `sp!`
  | { readonly kind: "writeback"; readonly spelling: Spelling }
  // `vlen=1`
  | {
      readonly kind: "keyword";
      readonly key: string;
      readonly value: Immediate;
    }
  | Group
  | Implied
  | Refusal;

export function word(spelling: Spelling, shift?: Immediate): WordSyntax {
  return { kind: "word", spelling, shift };
}

export function arrow(spelling: Spelling, size?: Spelling): Arrow {
  return { kind: "arrow", spelling, size };
}

export function sequence(...items: Syntax[]): Group {
  return { kind: "sequence", items };
}

export function brackets(...items: Syntax[]): Group {
  return { kind: "brackets", items };
}

export function anyOrder(...items: Syntax[]): Group {
  return { kind: "anyOrder", items };
}

export function choice(...items: Syntax[]): Group {
  return { kind: "choice", items };
}

export function implied(values: FieldValues = {}): Implied {
  return { kind: "implied", values };
}

/** Left out, in reading and in printing, when the fields have these values. */
export function optional(syntax: Syntax, defaults: FieldValues = {}): Group {
  return choice(implied(defaults), syntax);
}

export function refused(
  attempt: Syntax,
  rule: RuleCode,
  help?: string,
  message?: string,
): Group {
  return sequence(attempt, { kind: "refusal", rule, help, message });
}

export function number(
  field: string | undefined,
  range: Immediate["range"] = "unsigned",
  options: Partial<Immediate> = {},
): Immediate {
  return { kind: "immediate", field, range, unit: 1, bias: 0, ...options };
}

/** The numbers that are operands by themselves, in any of the ways to write them. */
export function immediatesOf(syntax: Syntax): Immediate[] {
  if (syntax.kind === "immediate") return [syntax];
  return "items" in syntax ? syntax.items.flatMap(immediatesOf) : [];
}

/** Whether it is there only so that a mistake gets a good message. */
export function isRefused(syntax: Syntax): boolean {
  if (syntax.kind === "choice") return syntax.items.every(isRefused);
  return "items" in syntax
    ? syntax.items.some(isRefused)
    : syntax.kind === "refusal";
}

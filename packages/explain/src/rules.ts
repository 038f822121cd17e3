/** The rules of the ISA. */
import {
  allRules,
  type Dialect,
  exampleText,
  type RuleCode,
  type RuleKind,
} from "@linx/isa";

export interface RuleExplanation {
  readonly kind: "rule";
  readonly name: string;
  readonly summary: string;
  readonly reason: string;
  readonly kinds: readonly RuleKind[];
  /** The codes under which a breach is reported, if that is not its own. */
  readonly sameAs: readonly string[];
  /** Whether a breach is only a warning in the dialect. */
  readonly isTolerated: boolean;
  /** Assembly source. */
  readonly wrong?: string;
  readonly right?: string;
}

export function explainRule(code: RuleCode, dialect: Dialect): RuleExplanation {
  const { text, reason, kinds, sameAs = [], wrong, right } = allRules()[code];
  return {
    kind: "rule",
    name: code,
    summary: text,
    reason,
    kinds,
    sameAs,
    isTolerated: dialect.tolerates.includes(code),
    wrong: wrong && exampleText(wrong),
    right: right && exampleText(right),
  };
}

export function ruleCodes(): RuleCode[] {
  return Object.keys(allRules()) as RuleCode[];
}

export const kindTexts: Readonly<Record<RuleKind, string>> = {
  static:
    "the assembler or the validator finds a breach before the program runs",
  trap: "the simulator stops at a breach",
  sanitizer: "hardware would go on, and `linx run --sanitize` reports a breach",
  model: "it is a promise of the machine, which no program can break",
};

/** The rules of the ISA, and the names by which `--allow` and `.allow` take them. */
import {
  allRules,
  type Dialect,
  either,
  exampleText,
  isRuleCode,
  type RuleCode,
  type RuleKind,
} from "@linx/isa";
import { toolCodes } from "./codes.ts";
import { didYouMean } from "./near-misses.ts";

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

export interface Objection {
  readonly message: string;
  readonly help?: string;
}

/** Why a name cannot be allowed, if it cannot: no finding is ever reported under it. */
export function objectionToAllowing(name: string): Objection | undefined {
  if (isRuleCode(name)) return objectionToRule(name);

  const isToolCode = toolCodes().some((code) => code.name === name);
  const allowable = ruleCodes().filter((code) => !objectionToRule(code));
  return {
    message: `there is no rule \`${name}\` to allow`,
    help: isToolCode
      ? `\`${name}\` is a code of the tools, and only rules of the ISA can be allowed`
      : didYouMean(name, allowable),
  };
}

function objectionToRule(code: RuleCode): Objection | undefined {
  const { sameAs, kinds } = allRules()[code];
  if (sameAs) {
    return {
      message: `${code} repeats another rule, and is never reported under this number`,
      help: `allow ${either(sameAs)}`,
    };
  }
  return kinds.every((kind) => kind === "model")
    ? { message: `no program can break ${code}, so there is nothing to allow` }
    : undefined;
}

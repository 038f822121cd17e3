/** The branch types that a header has no bits for. */
import { branchTypes } from "../block-kinds.ts";
import type { RuleCode } from "../rules.ts";
import { literal } from "../spelling.ts";
import { refused, type Syntax, word } from "../syntax.ts";

export const branchingTypes = branchTypes.filter((type) => type !== "FALL");

export function onlyFalls(rule: RuleCode, message?: string): Syntax {
  return refused(
    word(literal(branchingTypes.join("|"), "")),
    rule,
    "branch from an STD or FP block after this one",
    message,
  );
}

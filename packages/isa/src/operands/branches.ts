/** The branch types that a header has no bits for. */
import { branchTypes } from "../blocks/block-kinds.ts";
import { literal } from "../encoding/spelling.ts";
import { refused, type Syntax, word } from "../encoding/syntax.ts";
import type { RuleCode } from "../rules/index.ts";

export const branchingTypes = branchTypes.filter((type) => type !== "FALL");

export function onlyFalls(rule: RuleCode, message?: string): Syntax {
  return refused(
    word(literal(branchingTypes.join("|"), "")),
    rule,
    "branch from an STD or FP block after this one",
    message,
  );
}

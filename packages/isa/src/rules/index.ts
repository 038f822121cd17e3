/**
 * The legality rules. A rule's code is the code of its diagnostic. Numbered
 * rules are the manual's; the named ones state what the manual requires without
 * numbering it.
 */
import { instructionRules } from "./instructions.ts";
import { laneBlockRules } from "./lane-blocks.ts";
import { namedRules } from "./named.ts";
import { registerRules } from "./registers.ts";
import type { Rule } from "./rule.ts";
import { scalarBlockRules } from "./scalar-blocks.ts";
import { structureRules } from "./structure.ts";
import { cubeRules, tileRules } from "./tile-blocks.ts";

export {
  type Example,
  exampleText,
  type Rule,
  type RuleKind,
} from "./rule.ts";

const table = () => ({
  ...scalarBlockRules(),
  ...laneBlockRules(),
  ...cubeRules(),
  ...structureRules(),
  ...registerRules(),
  ...instructionRules(),
  ...namedRules(),
  ...tileRules(),
});

export type RuleCode = keyof ReturnType<typeof table>;

let built: Readonly<Record<RuleCode, Rule>> | undefined;

/** In the manual's order, and then the named ones. A job with no finding never builds them. */
export function allRules(): Readonly<Record<RuleCode, Rule>> {
  built ??= table();
  return built;
}

export function isRuleCode(code: string): code is RuleCode {
  return Object.hasOwn(allRules(), code);
}

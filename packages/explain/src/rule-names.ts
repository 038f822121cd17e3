/** The names by which `--allow` and `.allow` take rules. */
import { allRules, either, isRuleCode, type RuleCode } from "@linx/isa";
import { toolCodes } from "./codes.ts";
import { didYouMean } from "./near-misses.ts";
import { ruleCodes } from "./rules.ts";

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

/** A13 to A17 and C3 to C5: a block has exactly the setret and setc that its branch needs. */

import type { Block, Finding, Mark } from "@linx/blocks";
import {
  type BranchArgument,
  branchNeeds,
  branchTypes,
  either,
  type Instruction,
  type RuleCode,
  strayArgumentRules,
  withArticle,
} from "@linx/isa";
import { startOf } from "./contents.ts";

const wordings: Record<BranchArgument, { what: string; help: string }> = {
  setret: {
    what: "return address",
    help: "put `setret LABEL` straight after the header, or write `ra=LABEL` on it",
  },
  setTarget: {
    what: "target",
    help: "add `setc.tgt` with the register that holds the target, such as `setc.tgt ra`",
  },
  setCondition: {
    what: "condition",
    help: "add a setc.* instruction, such as `setc.ne a0, zero`, or use DIRECT",
  },
};

export function checkBranchArguments(block: Block): Finding[] {
  const setret = check(block, "setret");
  const setc = checkWrongSetc(block) ?? [
    check(block, "setTarget"),
    check(block, "setCondition"),
  ];
  return [setret, ...setc].filter((finding) => finding !== undefined);
}

function settersOf(block: Block, argument: BranchArgument): Instruction[] {
  return block.instructions.filter(({ form }) => form.role.kind === argument);
}

/** One kind of setc in place of the other breaks two rules, and is one mistake. */
function checkWrongSetc(block: Block): Finding[] | undefined {
  const needs = branchNeeds[block.branch];
  const [wanted, given] = needs.setCondition
    ? (["setCondition", "setTarget"] as const)
    : (["setTarget", "setCondition"] as const);
  const code = needs[wanted];
  if (!code || block.isCutShort || settersOf(block, wanted).length > 0)
    return undefined;

  const [wrong] = settersOf(block, given);
  if (!wrong) return undefined;

  const mistake = `setc ${block.address}`;
  const instead = `this sets a ${wordings[given].what} instead`;
  return [
    { ...missing(block, code, wanted, [[wrong.address, instead]]), mistake },
    { ...stray(block, given, wrong.address), mistake },
  ];
}

function check(block: Block, argument: BranchArgument): Finding | undefined {
  const needed = branchNeeds[block.branch][argument];
  const [first, second] = settersOf(block, argument);

  if (!first) {
    if (!needed || block.isCutShort) return undefined;
    const last = block.stop ?? block.instructions.at(-1);
    const end: Mark[] = last ? [[last.address, "and ends here"]] : [];
    return missing(block, needed, argument, end);
  }
  if (!needed) return stray(block, argument, first.address);
  if (second) {
    return {
      code: strayArgumentRules[argument],
      message: `this ${block.branch} block sets its ${wordings[argument].what} twice`,
      marks: [
        [second.address, "set again here"],
        [first.address, "first set here"],
      ],
      help: "keep one of the two",
    };
  }
  if (argument !== "setret" || first === block.instructions[0])
    return undefined;
  return {
    code: needed,
    message: "setret does not come straight after its header",
    marks: [[first.address], startOf(block)],
    help: "move it up, before the block's other instructions",
  };
}

function missing(
  block: Block,
  code: RuleCode,
  argument: BranchArgument,
  more: readonly Mark[],
): Finding {
  const { what, help } = wordings[argument];
  return {
    code,
    message: `this ${block.branch} block never sets its ${what}`,
    marks: [startOf(block), ...more],
    help,
  };
}

function stray(
  block: Block,
  argument: BranchArgument,
  address: number,
): Finding {
  const users = branchTypes.filter((branch) => branchNeeds[branch][argument]);
  return {
    code: strayArgumentRules[argument],
    message: `${withArticle(block.branch)} block has no use for a ${wordings[argument].what}`,
    marks: [[address, "set here"], startOf(block)],
    help: `remove it, or make the block ${either(users)}`,
  };
}

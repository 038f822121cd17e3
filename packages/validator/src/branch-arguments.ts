/** A13 to A17 and C3 to C5: a block has exactly the setret and setc that its branch needs. */
import type { Block } from "@linx/blocks";
import {
  type BranchArgument,
  branchNeeds,
  branchTypes,
  type RuleCode,
  strayArgumentRules,
} from "@linx/isa";
import { type Finding, type Mark, withArticle } from "./finding.ts";

interface Wording {
  readonly what: string;
  readonly help: string;
}

const wordings: Readonly<Record<BranchArgument, Wording>> = {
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

const branchArguments = Object.keys(wordings) as BranchArgument[];

export function checkBranchArguments(block: Block): Finding[] {
  return branchArguments.flatMap((argument) => check(block, argument) ?? []);
}

function check(block: Block, argument: BranchArgument): Finding | undefined {
  const { what, help } = wordings[argument];
  const needed = branchNeeds[block.branch][argument];
  const [first, second] = block.instructions.filter(
    ({ form }) => form.role.kind === argument,
  );

  if (!first)
    return needed && !block.isCutShort
      ? missing(block, needed, what, help)
      : undefined;
  if (!needed) return stray(block, argument, first.address);
  if (second) {
    return {
      code: strayArgumentRules[argument],
      message: `this ${block.branch} block sets its ${what} twice`,
      marks: [
        [second.address, "set again here"],
        [first.address, "first set here"],
      ],
      help: "keep one of the two",
    };
  }
  if (argument === "setret" && first !== block.instructions[0]) {
    return {
      code: needed,
      message: "setret does not come straight after its header",
      marks: [[first.address], [block.address, "the block starts here"]],
      help: "move it up, before the block's other instructions",
    };
  }
  return undefined;
}

function missing(
  block: Block,
  code: RuleCode,
  what: string,
  help: string,
): Finding {
  const last = block.stop ?? block.instructions.at(-1);
  const end: Mark[] = last ? [[last.address, "and ends here"]] : [];
  return {
    code,
    message: `this ${block.branch} block never sets its ${what}`,
    marks: [[block.address, "the block starts here"], ...end],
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
    marks: [
      [address, "set here"],
      [block.address, "the block starts here"],
    ],
    help: `remove it, or make the block ${new Intl.ListFormat("en", { type: "disjunction" }).format(users)}`,
  };
}

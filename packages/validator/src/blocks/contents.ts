/** A3 to A5 and A12: what may stand between a header and the end of its block. */
import {
  type Block,
  type Described,
  descriptorsOf,
  type Finding,
  isPadding,
  type Mark,
} from "@linx/blocks";
import {
  type BodilessKind,
  classOf,
  type Instruction,
  type InstructionClass,
  type RuleCode,
  type ScalarKind,
  withArticle,
} from "@linx/isa";

const helpByClass: Readonly<Record<InstructionClass, string>> = {
  common:
    "move it to the block that needs it; within a body, branch with `b.eq` and its like",
  system: "move it into a block that starts with BSTART.SYS",
  float: "move it into a block that starts with BSTART.FP",
  branch: "blocks branch at their end: start a COND or DIRECT block",
  lane: "lane instructions belong in a separated body; end the block before it with BSTOP",
};

/** An instruction of a class that is not admitted where it stands. */
export function misplaced(
  code: RuleCode,
  { form, address }: Instruction,
  place: string,
  start: Mark,
): Finding {
  return {
    code,
    message: `\`${form.mnemonic}\` cannot stand in ${place}`,
    marks: [[address], start],
    help:
      form.role.kind === "descriptor"
        ? "move it to the header"
        : helpByClass[classOf(form) ?? "common"],
  };
}

export const startOf = (block: Block): Mark => [
  block.address,
  "the block starts here",
];

/** `before` is the block before the stray code, if that is known. */
export function missingHeader({ address }: Block, before?: Block): Finding {
  const code = "no-header";
  const message = "this code is in no block";

  // A block that is not scalar ends with its header, which is easy to overlook.
  if (
    before?.end === address &&
    !before.stop &&
    before.kind.model !== "scalar"
  ) {
    const end: Mark = [before.address, "this block ends with its header"];
    const help =
      "start a new block before this instruction, with a header such as BSTART.STD";
    return { code, message, marks: [[address], end], help };
  }
  const help =
    "start a block with a header such as BSTART.STD; a body that another file names needs a global label";
  return { code, message, marks: [[address]], help };
}

export function checkHints(block: Block): Finding[] {
  const [first, second] = descriptorsOf(block, "hint");
  if (!first || !second) return [];
  return [
    {
      code: "descriptor",
      message: "a header has at most one B.HINT",
      marks: [
        [second.instruction.address],
        [first.instruction.address, "the first is here"],
      ],
      help: "give all the hints in one B.HINT",
    },
  ];
}

export function checkLayouts(block: Block): Finding[] {
  return descriptorsOf(block, "data")
    .filter(({ reservedLayout }) => reservedLayout !== undefined)
    .map(({ reservedLayout, instruction }) => ({
      code: "illegal-instruction",
      message: `layout ${reservedLayout} is reserved`,
      marks: [[instruction.address]],
      help: "give the layout by its name, such as ND2NZ",
    }));
}

export function checkScalarContents(block: Block, kind: ScalarKind): Finding[] {
  const place = `${withArticle(kind.name)} block`;
  const early = block.descriptors.flatMap(
    (descriptor) => checkScalarDescriptor(block, kind, descriptor) ?? [],
  );

  const late = block.instructions.flatMap((instruction, at): Finding | [] => {
    const { role, mnemonic } = instruction.form;
    if (role.kind !== "descriptor") {
      const code = kind.excludes[classOf(instruction.form) ?? "common"];
      return code ? misplaced(code, instruction, place, startOf(block)) : [];
    }
    // Descriptors in a row have probably lost their header, which is one mistake.
    if (block.instructions[at - 1]?.form.role.kind === "descriptor") return [];

    const descriptor = { ...role.meaning(instruction), instruction };
    return (
      checkScalarDescriptor(block, kind, descriptor) ?? {
        code: "descriptor",
        message: `\`${mnemonic}\` comes after the block's first instruction`,
        marks: [[instruction.address], startOf(block)],
        help: "move it up to the header, or put a header of its own before it",
      }
    );
  });
  return [...early, ...late];
}

function checkScalarDescriptor(
  block: Block,
  { name, rules }: ScalarKind,
  descriptor: Described,
): Finding | undefined {
  const marks = [[descriptor.instruction.address], startOf(block)] as const;
  if (descriptor.kind === "tiles") {
    return {
      code: rules.noTiles,
      message: `${withArticle(name)} block cannot use tiles`,
      marks,
      help: "tiles are for vector, memory and tile blocks, such as BSTART.VPAR",
    };
  }
  if (descriptor.kind !== "body") return undefined;

  const isCoupled = block.instructions.some(
    (instruction) => classOf(instruction.form) && !isPadding(instruction),
  );
  return {
    code: isCoupled ? "A12.2" : rules.coupled,
    message: isCoupled
      ? "a coupled block cannot also name a body"
      : `${withArticle(name)} block cannot have a separated body`,
    marks,
    help: "write its instructions after the header, or use a separated kind such as BSTART.MPAR",
  };
}

export function checkBodilessContents(
  block: Block,
  { name, rules }: BodilessKind,
): Finding | undefined {
  const [text] = descriptorsOf(block, "body");
  if (text) {
    return {
      code: rules.noBody,
      message: `${withArticle(name)} block has no body`,
      marks: [[text.instruction.address], startOf(block)],
      help: "remove the B.TEXT",
    };
  }

  const inline = block.instructions.find((each) => !isPadding(each));
  if (!inline) return undefined;
  return {
    code: "A12.1",
    message: `${withArticle(name)} block cannot hold instructions`,
    marks: [[inline.address], startOf(block)],
    help: "start a new block before this instruction",
  };
}

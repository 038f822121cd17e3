/** A3 to A5 and A12: what may stand between a header and the end of its block. */
import {
  type Block,
  type Described,
  descriptorsOf,
  isPadding,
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
import type { Finding, Mark } from "../report/diagnostic.ts";

const remedies: Readonly<Record<InstructionClass, string>> = {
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
        : remedies[classOf(form) ?? "common"],
  };
}

const startOf = (block: Block): Mark => [
  block.address,
  "the block starts here",
];

/** `before` is the block before the stray code, if that is known. */
export function missingHeader({ address }: Block, before?: Block): Finding {
  const finding = {
    code: "no-header",
    message: "this code is in no block",
  } as const;

  // Such a block ends by itself, which is easy to overlook.
  const hasJustEnded =
    before?.end === address && !before.stop && before.kind.model !== "scalar";
  return hasJustEnded
    ? {
        ...finding,
        marks: [[address], [before.address, "this block ends with its header"]],
        help: "start a new block before this instruction, with a header such as BSTART.STD",
      }
    : {
        ...finding,
        marks: [[address]],
        help: "start a block with a header such as BSTART.STD; a body that another file names needs a global label",
      };
}

/** Of any kind of block. */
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

export function checkScalarContents(block: Block, kind: ScalarKind): Finding[] {
  const place = `${withArticle(kind.name)} block`;
  const early = block.descriptors.flatMap((descriptor) =>
    checkScalarDescriptor(block, kind, descriptor),
  );

  // A run of descriptors has lost its header, which is one mistake.
  const late = block.instructions.flatMap((instruction, at): Finding[] => {
    const { role } = instruction.form;
    if (role.kind !== "descriptor") {
      const code = kind.excludes[classOf(instruction.form) ?? "common"];
      return code ? [misplaced(code, instruction, place, startOf(block))] : [];
    }
    if (block.instructions[at - 1]?.form.role.kind === "descriptor") return [];

    const [finding] = checkScalarDescriptor(block, kind, {
      ...role.meaning(instruction),
      instruction,
    });
    return [
      finding ?? {
        code: "descriptor",
        message: `\`${instruction.form.mnemonic}\` comes after the block's first instruction`,
        marks: [[instruction.address], startOf(block)],
        help: "move it up to the header, or put a header of its own before it",
      },
    ];
  });

  return [...early, ...late];
}

function checkScalarDescriptor(
  block: Block,
  kind: ScalarKind,
  descriptor: Described,
): Finding[] {
  const marks: Finding["marks"] = [
    [descriptor.instruction.address],
    startOf(block),
  ];
  const subject = `${withArticle(kind.name)} block`;

  if (descriptor.kind === "tiles") {
    const help =
      "tiles are for vector, memory and tile blocks, such as BSTART.VPAR";
    return [
      {
        code: kind.rules.noTiles,
        message: `${subject} cannot use tiles`,
        marks,
        help,
      },
    ];
  }
  if (descriptor.kind !== "body") return [];

  const help =
    "write its instructions after the header, or use a separated kind such as BSTART.MPAR";
  const isCoupled = block.instructions.some(
    (instruction) => classOf(instruction.form) && !isPadding(instruction),
  );
  return isCoupled
    ? [
        {
          code: "A12.2",
          message: "a coupled block cannot also name a body",
          marks,
          help,
        },
      ]
    : [
        {
          code: kind.rules.coupled,
          message: `${subject} cannot have a separated body`,
          marks,
          help,
        },
      ];
}

export function checkBodilessContents(
  block: Block,
  kind: BodilessKind,
): Finding[] {
  const subject = `${withArticle(kind.name)} block`;
  const text = block.descriptors.find(
    (descriptor) => descriptor.kind === "body",
  );
  if (text) {
    const marks: Finding["marks"] = [
      [text.instruction.address],
      startOf(block),
    ];
    return [
      {
        code: kind.rules.noBody,
        message: `${subject} has no body`,
        marks,
        help: "remove the B.TEXT",
      },
    ];
  }

  const inline = block.instructions.find(
    (instruction) => !isPadding(instruction),
  );
  if (!inline) return [];
  return [
    {
      code: "A12.1",
      message: `${subject} cannot hold instructions`,
      marks: [[inline.address], startOf(block)],
      help: "start a new block before this instruction",
    },
  ];
}

/** The header of a separated block, by itself: its descriptors, and what they bind. */
import {
  type Block,
  byFormal,
  descriptorsOf,
  isPadding,
  namedOutputsOf,
} from "@linx/blocks";
import {
  type Dialect,
  formalCounts,
  type LaneKind,
  type RuleCode,
  withArticle,
} from "@linx/isa";
import {
  type Actual,
  actualsOf,
  checkBounds,
  checkLast,
  checkOutputTiles,
  firstRepeat,
  repeatedInput,
} from "@linx/tile-model";
import type { Finding, Mark } from "../report/diagnostic.ts";

export function checkLaneHeader(
  block: Block,
  kind: LaneKind,
  dialect: Dialect,
): Finding[] {
  const separation = checkSeparation(block, kind);
  // What follows B.TEXT may belong to the next block, which has lost its header.
  if (separation.some(({ code }) => code === "descriptor")) return separation;

  return [
    ...separation,
    ...checkBounds(block),
    ...checkRegisters(block, kind, dialect),
    ...checkTiles(block, kind),
    ...checkOutputTiles(block),
  ];
}

function checkSeparation(block: Block, kind: LaneKind): Finding[] {
  const index = block.descriptors.findIndex(
    (descriptor) => descriptor.kind === "body",
  );
  const [text, after] = index < 0 ? [] : block.descriptors.slice(index);

  if (!text) {
    const inline = block.instructions.find(
      (instruction) => !isPadding(instruction),
    );
    const marks: Mark[] = inline
      ? [[inline.address, "instructions cannot follow its header"]]
      : [];
    return [
      {
        code: kind.rules.separated,
        message: `${withArticle(kind.name)} block needs a separated body`,
        marks: [[block.address, "this header has no B.TEXT"], ...marks],
        help: "put the instructions under a label of their own, end them with BSTOP, and end the header with `B.TEXT LABEL`",
      },
    ];
  }
  if (!after) return [];
  return [
    {
      code: "descriptor",
      message: `\`${after.instruction.form.mnemonic}\` comes after B.TEXT`,
      marks: [
        [after.instruction.address],
        [text.instruction.address, "the header ends here"],
      ],
      help: "make B.TEXT the last descriptor",
    },
  ];
}

function tooMany(
  code: RuleCode,
  all: readonly Actual<unknown>[],
  limit: number,
  what: string,
): Finding[] {
  const extra = all[limit];
  if (!extra) return [];
  const message = `this block has ${all.length} ${what}, and may have ${limit}`;
  const help = "split the work between two blocks";
  return [
    { code, message, marks: [[extra.address, undefined, extra.side]], help },
  ];
}

function checkRegisters(
  block: Block,
  { rules }: LaneKind,
  dialect: Dialect,
): Finding[] {
  const descriptors = descriptorsOf(block, "registers");
  const inputs = actualsOf(descriptors, "inputs", ({ inputs }) => inputs);
  const outputs = actualsOf(descriptors, "output", ({ outputs }) => outputs);
  const findings = [
    ...tooMany(rules.registerCount, inputs, formalCounts.inputs, "input GGPRs"),
    ...tooMany(
      rules.registerCount,
      outputs,
      formalCounts.outputs,
      "output GGPRs",
    ),
  ];

  const twiceOut = firstRepeat(outputs, outputs);
  if (twiceOut) {
    findings.push({
      code: "A10.1",
      message: `${twiceOut.name} is an output twice`,
      marks: twiceOut.marks,
      help: "give each output a GGPR of its own",
    });
  }

  const inAndOut = firstRepeat(outputs, inputs);
  if (inAndOut) {
    findings.push({
      code: rules.outputIsNoInput,
      message: `${inAndOut.name} is both an input and an output of this block`,
      marks: inAndOut.marks,
      help: "a reduction starts from its output's old value anyway; to read that value too, pass a copy",
    });
  }

  const twiceIn = dialect.warnsOfRepeatedInputs && repeatedInput(block);
  if (twiceIn) findings.push({ ...twiceIn, isAdvice: true });
  return findings;
}

function checkTiles(block: Block, { rules }: LaneKind): Finding[] {
  const descriptors = descriptorsOf(block, "tiles");
  const inputs = actualsOf(descriptors, "inputs", ({ inputs }) => inputs);
  const outputs = byFormal(namedOutputsOf(block)).flatMap(
    (item): Actual<unknown>[] =>
      item ? [{ item, address: item.instruction.address, side: "output" }] : [],
  );
  const findings = [
    ...tooMany(rules.tileCount, inputs, formalCounts.inputTiles, "input tiles"),
    ...tooMany(
      rules.tileCount,
      outputs,
      formalCounts.outputTiles,
      "output tiles",
    ),
  ];

  const wrong = checkLast(block);
  return wrong ? [...findings, wrong] : findings;
}

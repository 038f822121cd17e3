/** The header of a separated block, by itself: its descriptors, and what they bind. */
import {
  type Block,
  byFormal,
  descriptorsOf,
  type Finding,
  isPadding,
  type Mark,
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

export function checkLaneHeader(
  block: Block,
  kind: LaneKind,
  dialect: Dialect,
): Finding[] {
  const separation = checkSeparation(block, kind);
  // What follows B.TEXT may belong to the next block, which has lost its header.
  if (separation?.code === "descriptor") return [separation];

  return [
    separation,
    ...checkBounds(block),
    ...checkRegisters(block, kind, dialect),
    ...checkTiles(block, kind),
    ...checkOutputTiles(block),
  ].filter((finding) => finding !== undefined);
}

/** The last descriptor is a B.TEXT. */
function checkSeparation(block: Block, kind: LaneKind): Finding | undefined {
  const index = block.descriptors.findIndex(({ kind }) => kind === "body");
  const [text, after] = index < 0 ? [] : block.descriptors.slice(index);

  if (!text) {
    const inline = block.instructions.find((each) => !isPadding(each));
    const marks: Mark[] = inline
      ? [[inline.address, "instructions cannot follow its header"]]
      : [];
    return {
      code: kind.rules.separated,
      message: `${withArticle(kind.name)} block needs a separated body`,
      marks: [[block.address, "this header has no B.TEXT"], ...marks],
      help: "put the instructions under a label of their own, end them with BSTOP, and end the header with `B.TEXT LABEL`",
    };
  }
  if (!after) return undefined;
  return {
    code: "descriptor",
    message: `\`${after.instruction.form.mnemonic}\` comes after B.TEXT`,
    marks: [
      [after.instruction.address],
      [text.instruction.address, "the header ends here"],
    ],
    help: "make B.TEXT the last descriptor",
  };
}

const formalNames = {
  inputs: "input GGPRs",
  outputs: "output GGPRs",
  inputTiles: "input tiles",
  outputTiles: "output tiles",
};

function checkCount(
  code: RuleCode,
  actuals: readonly Actual<unknown>[],
  formals: keyof typeof formalNames,
): Finding[] {
  const limit = formalCounts[formals];
  const extra = actuals[limit];
  if (!extra) return [];

  const message = `this block has ${actuals.length} ${formalNames[formals]}, and may have ${limit}`;
  const marks = [[extra.address, undefined, extra.side]] as const;
  return [{ code, message, marks, help: "split the work between two blocks" }];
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
    ...checkCount(rules.registerCount, inputs, "inputs"),
    ...checkCount(rules.registerCount, outputs, "outputs"),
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
  return [
    ...checkCount(rules.tileCount, inputs, "inputTiles"),
    ...checkCount(rules.tileCount, outputs, "outputTiles"),
  ].concat(checkLast(block) ?? []);
}

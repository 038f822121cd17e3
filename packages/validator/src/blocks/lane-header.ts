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
  checkBounds,
  checkLast,
  checkOutputTiles,
  firstRepeat,
  registersOf,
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

/** `bound` has the address of the descriptor that binds each of these formals. */
function checkCount(
  code: RuleCode,
  bound: readonly { readonly address: number }[],
  formals: keyof typeof formalNames,
): Finding | undefined {
  const limit = formalCounts[formals];
  const extra = bound[limit];
  if (!extra) return undefined;

  const message = `this block has ${bound.length} ${formalNames[formals]}, and may have ${limit}`;
  const side = formals.startsWith("input") ? "inputs" : "output";
  const marks = [[extra.address, undefined, side]] as const;
  return { code, message, marks, help: "split the work between two blocks" };
}

function checkRegisters(
  block: Block,
  { rules }: LaneKind,
  dialect: Dialect,
): (Finding | undefined)[] {
  const inputs = registersOf(block, "inputs");
  const outputs = registersOf(block, "output");
  const twiceIn = dialect.warnsOfRepeatedInputs && repeatedInput(block);
  return [
    checkCount(rules.registerCount, inputs, "inputs"),
    checkCount(rules.registerCount, outputs, "outputs"),
    firstRepeat(
      outputs,
      outputs,
      "A10.1",
      "an output twice",
      "give each output a GGPR of its own",
    ),
    firstRepeat(
      outputs,
      inputs,
      rules.outputIsNoInput,
      "both an input and an output of this block",
      "a reduction starts from its output's old value anyway; to read that value too, pass a copy",
    ),
    twiceIn ? { ...twiceIn, isAdvice: true } : undefined,
  ];
}

function checkTiles(
  block: Block,
  { rules }: LaneKind,
): (Finding | undefined)[] {
  const inputs = descriptorsOf(block, "tiles").flatMap(
    ({ inputs, instruction }) => inputs.map(() => instruction),
  );
  const outputs = byFormal(namedOutputsOf(block)).flatMap(
    (output) => output?.instruction ?? [],
  );
  return [
    checkCount(rules.tileCount, inputs, "inputTiles"),
    checkCount(rules.tileCount, outputs, "outputTiles"),
    checkLast(block),
  ];
}

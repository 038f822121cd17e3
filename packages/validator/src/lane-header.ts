/** The header of a separated block, by itself: its descriptors, and what they bind. */
import {
  type Block,
  type Described,
  descriptorsOf,
  isPadding,
} from "@linx/blocks";
import {
  boundLimits,
  formalCounts,
  ggpr,
  ggprNames,
  type LaneKind,
  type RuleCode,
  type Side,
} from "@linx/isa";
import { type Finding, type Mark, withArticle } from "./finding.ts";
import { checkOutputTiles } from "./tiles.ts";

export function checkLaneHeader(block: Block, kind: LaneKind): Finding[] {
  return [
    ...checkSeparation(block, kind),
    ...checkBounds(block),
    ...checkRegisters(block, kind),
    ...checkTiles(block, kind),
    ...checkOutputTiles(block, kind),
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

/** The immediate of B.DIM is wider than a bound. */
function checkBounds(block: Block): Finding[] {
  const { largest } = boundLimits;
  return descriptorsOf(block, "dimension")
    .filter(
      ({ register, offset }) => register === ggpr.zero && offset > largest,
    )
    .map(({ dimension, offset, instruction }) => ({
      code: "B17",
      message: `lb${dimension} keeps 16 bits, so this bound is ${offset & largest} and not ${offset}`,
      marks: [[instruction.address]],
      help: `a bound is at most ${largest}: spread the iterations over two dimensions`,
      isAdvice: true,
    }));
}

/** A register or tile that a descriptor binds, and where it does so. */
interface Bound<Item> {
  readonly item: Item;
  readonly address: number;
  readonly side: Side;
}

function bound<Source extends Described, Item>(
  descriptors: readonly Source[],
  side: Side,
  itemsOf: (descriptor: Source) => readonly Item[],
): Bound<Item>[] {
  return descriptors.flatMap((descriptor) =>
    itemsOf(descriptor).map((item) => ({
      item,
      address: descriptor.instruction.address,
      side,
    })),
  );
}

function tooMany(
  code: RuleCode,
  all: readonly Bound<unknown>[],
  limit: number,
  what: string,
): Finding[] {
  const extra = all[limit];
  if (!extra) return [];
  const message = `this block has ${all.length} ${what}, and may have ${limit}`;
  return [{ code, message, marks: [[extra.address, undefined, extra.side]] }];
}

/** The first of `later` that is also in `earlier`, other than as itself. */
function firstRepeat(
  later: readonly Bound<number>[],
  earlier: readonly Bound<number>[],
): { readonly name: string; readonly marks: Finding["marks"] } | undefined {
  for (const second of later) {
    const first = earlier.find(({ item }) => item === second.item);
    if (!first || first === second) continue;

    const other: Mark[] =
      first.address === second.address
        ? []
        : [[first.address, "also named here", first.side]];
    return {
      name: `${ggprNames[second.item]}`,
      marks: [[second.address, undefined, second.side], ...other],
    };
  }
  return undefined;
}

function checkRegisters(block: Block, { rules }: LaneKind): Finding[] {
  const descriptors = descriptorsOf(block, "registers");
  const inputs = bound(descriptors, "inputs", ({ inputs }) => inputs);
  const outputs = bound(descriptors, "output", ({ outputs }) => outputs);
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

  const twiceIn = firstRepeat(inputs, inputs);
  if (twiceIn) {
    const message = `${twiceIn.name} is an input twice`;
    findings.push({
      code: "A10.1",
      message,
      marks: twiceIn.marks,
      isAdvice: true,
    });
  }
  return findings;
}

function checkTiles(block: Block, { rules }: LaneKind): Finding[] {
  const descriptors = descriptorsOf(block, "tiles");
  const inputs = bound(descriptors, "inputs", ({ inputs }) => inputs);
  const outputs = bound(descriptors, "output", ({ outputs }) => outputs);
  const findings = [
    ...tooMany(rules.tileCount, inputs, formalCounts.inputTiles, "input tiles"),
    ...tooMany(
      rules.tileCount,
      outputs,
      formalCounts.outputTiles,
      "output tiles",
    ),
  ];

  const wrong = descriptors.find(
    (descriptor) => descriptor.last !== (descriptor === descriptors.at(-1)),
  );
  if (wrong) {
    findings.push({
      code: "descriptor",
      message: wrong.last
        ? "this B.IOT says `last`, and another follows"
        : "the last B.IOT does not say `last`",
      marks: [[wrong.instruction.address]],
    });
  }
  return findings;
}

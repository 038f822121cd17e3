/** What holds of B.DIM, B.IOR and B.IOT in a header of any kind. */
import {
  type Block,
  byFormal,
  type Described,
  descriptorsOf,
  type Finding,
  type Mark,
  type NamedOutput,
  namedOutputsOf,
} from "@linx/blocks";
import { sizeText } from "@linx/diagnostics";
import {
  blockKinds,
  boundLimits,
  ggpr,
  ggprNames,
  type RuleCode,
  type Side,
  scratchFormal,
  tileLimits,
  violations,
  withArticle,
} from "@linx/isa";

/** The immediate of B.DIM is wider than a bound. */
export function checkBounds(block: Block): Finding[] {
  return descriptorsOf(block, "dimension")
    .filter(({ register }) => register === ggpr.zero)
    .flatMap((descriptor) => checkBound(descriptor, BigInt(descriptor.offset)));
}

/** B17. */
export function checkBound(
  { dimension, instruction }: Described<"dimension">,
  value: bigint,
): Finding[] {
  const { largest } = boundLimits;
  const kept = value & BigInt(largest);
  if (kept === value) return [];

  const [rows, rest] = [value / 256n, value % 256n];
  const split = `a bound is at most ${largest}: spread the iterations over two dimensions or several blocks, as in ${value} = 256 × ${rows}${rest > 0n ? ` + ${rest}` : ""}`;
  return [
    {
      code: "B17",
      message: `lb${dimension} keeps 16 bits, so this bound is ${kept} and not ${value}`,
      marks: [[instruction.address]],
      help: `${value < 0n ? "a bound cannot be negative" : split}. \`--allow B17\` keeps the low 16 bits, as hardware does`,
    },
  ];
}

/** A GGPR that a B.IOR binds, and where it does so. */
export interface BoundRegister {
  readonly index: number;
  readonly address: number;
  readonly side: Side;
}

export function registersOf(block: Block, side: Side): BoundRegister[] {
  return descriptorsOf(block, "registers").flatMap((descriptor) => {
    const { address } = descriptor.instruction;
    const indices = side === "inputs" ? descriptor.inputs : descriptor.outputs;
    return indices.map((index) => ({ index, address, side }));
  });
}

/** Finds the first of `later` that is also in `earlier`, other than as itself. `how` ends the message. */
export function firstRepeat(
  later: readonly BoundRegister[],
  earlier: readonly BoundRegister[],
  code: RuleCode,
  how: string,
  help: string,
): Finding | undefined {
  for (const second of later) {
    const { index, address, side } = second;
    const first = earlier.find((each) => each.index === index);
    if (!first || first === second) continue;

    const marks: [Mark, ...Mark[]] = [[address, undefined, side]];
    if (first.address !== address)
      marks.push([first.address, "also named here", first.side]);
    return { code, message: `${ggprNames[index]} is ${how}`, marks, help };
  }
  return undefined;
}

export function repeatedInput(block: Block): Finding | undefined {
  const inputs = registersOf(block, "inputs");
  const help = "name it once, or pass a copy";
  return firstRepeat(inputs, inputs, "A10.1", "an input twice", help);
}

export function checkLast(block: Block): Finding | undefined {
  const descriptors = descriptorsOf(block, "tiles");
  const wrong = descriptors.find(
    (descriptor) => descriptor.last !== (descriptor === descriptors.at(-1)),
  );
  return (
    wrong && {
      code: "descriptor",
      message: wrong.last
        ? "this B.IOT says `last`, and another follows"
        : "the last B.IOT does not say `last`",
      marks: [[wrong.instruction.address]],
      help: "write `last` on the header's final B.IOT, and on no other",
    }
  );
}

/** Where the output tiles go, and how large they are. */
export function checkOutputTiles(block: Block): Finding[] {
  return [
    checkAccumulator(block),
    checkScratch(block),
    checkSizes(block),
  ].filter((finding) => finding !== undefined);
}

function marksOf({ instruction }: NamedOutput): Finding["marks"] {
  return [[instruction.address, undefined, "output"]];
}

export function checkAccumulator(block: Block): Finding | undefined {
  if (block.kind === blockKinds.CUBE) return undefined;

  const wrong = namedOutputsOf(block).find(({ to }) => to === "acc");
  return (
    wrong && {
      code: "B10",
      message: `${withArticle(block.kind.name)} block cannot write ACC`,
      marks: marksOf(wrong),
      help: "only a matrix product does; send this output to T, U, M or N",
    }
  );
}

function checkScratch(block: Block): Finding | undefined {
  const outputs = byFormal(namedOutputsOf(block));
  const wrong = outputs.find(
    (output, index) => output?.to === "s" && index !== scratchFormal,
  );
  if (!wrong) return undefined;

  const code = "scratch";
  const marks = marksOf(wrong);
  if (outputs[scratchFormal]?.to === "s")
    return { code, marks, message: "a block has only one scratch tile" };

  const body = descriptorsOf(block, "body").map(
    ({ instruction }): Mark => [instruction.address, "for this body"],
  );
  return {
    code,
    marks: [...marks, ...body],
    cause: "scratch on to1",
    message: "scratch and the second output tile would both be the body's to1",
    help: "name S second, and reach the later outputs through to2 and to3. A compiler adds S when a body spills registers: give that function one output tile, or split it until it spills none",
  };
}

/** What else is live, and how many groups have scratch, shows only when the block runs. */
export function checkSizes(block: Block): Finding | undefined {
  const { smallest, largest, live } = tileLimits;
  let total = 0;
  for (const output of namedOutputsOf(block)) {
    const { to, bytes } = output;
    const marks = marksOf(output);
    if (bytes > largest || (bytes > 0 && bytes < smallest)) {
      const size = bytes > largest ? "largeTile" : "smallTile";
      return { ...violations[size](sizeText(bytes)), marks, cause: size };
    }

    if (to !== "s") total += bytes;
    if (total <= live) continue;
    const message = `this block's outputs come to ${sizeText(total)} here, and at most ${sizeText(live)} may be live`;
    const help = "make the outputs smaller, and do the work in several parts";
    return { code: "tile-size", message, marks, help };
  }
  return undefined;
}

/** The output tiles of a block: where they go, and how large they are. */
import {
  type Block,
  byFormal,
  descriptorsOf,
  type Finding,
  type Mark,
  type NamedOutput,
  namedOutputsOf,
} from "@linx/blocks";
import { sizeText } from "@linx/diagnostics";
import {
  blockKinds,
  scratchFormal,
  tileLimits,
  violations,
  withArticle,
} from "@linx/isa";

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

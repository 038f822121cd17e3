/** The output tiles of a block: where they go, and how large they are. */
import { type Block, descriptorsOf } from "@linx/blocks";
import { sizeText } from "@linx/diagnostics";
import {
  type BlockKind,
  blockKinds,
  scratchFormal,
  type TileOutput,
  tileLimits,
} from "@linx/isa";
import type { Finding } from "./finding.ts";
import { withArticle } from "./phrases.ts";

interface Output extends TileOutput {
  readonly marks: Finding["marks"];
}

export function checkOutputTiles(block: Block): Finding[] {
  const outputs = descriptorsOf(block, "tiles").flatMap(
    ({ outputs, instruction }) =>
      outputs.map(
        ({ to, bytes }): Output => ({
          to,
          bytes,
          marks: [[instruction.address, undefined, "output"]],
        }),
      ),
  );
  return [
    checkAccumulator(outputs, block.kind),
    checkScratch(outputs),
    checkSizes(outputs) ?? checkTotal(outputs),
  ].filter((finding) => finding !== undefined);
}

function checkAccumulator(
  outputs: readonly Output[],
  kind: BlockKind,
): Finding | undefined {
  if (kind === blockKinds.CUBE) return undefined;

  const wrong = outputs.find(({ to }) => to === "acc");
  return (
    wrong && {
      code: "B10",
      message: `${withArticle(kind.name)} block cannot write ACC`,
      marks: wrong.marks,
      help: "only a matrix product does; send this output to T, U, M or N",
    }
  );
}

function checkScratch(outputs: readonly Output[]): Finding | undefined {
  const wrong = outputs.find(
    ({ to }, index) =>
      to === "s" && index !== scratchFormal && outputs.length > 1,
  );
  if (!wrong) return undefined;

  const isSecondScratch = outputs[scratchFormal]?.to === "s";
  return {
    code: "scratch",
    message: isSecondScratch
      ? "a block has only one scratch tile"
      : "scratch must be the second output tile, or the only one",
    marks: wrong.marks,
    help: "the body reaches scratch through ts, which is another name for to1",
  };
}

function checkSizes(outputs: readonly Output[]): Finding | undefined {
  const { smallest, largest } = tileLimits;
  const wrong = outputs.find(
    ({ bytes }) => bytes > largest || (bytes > 0 && bytes < smallest),
  );
  return (
    wrong && {
      code: "tile-size",
      message: `a tile cannot have ${sizeText(wrong.bytes)}`,
      marks: wrong.marks,
      help: `give it a power of two from ${sizeText(smallest)} to ${sizeText(largest)}, or 0B to leave it empty`,
    }
  );
}

/** What else is live, and how many groups have scratch, shows only when the block runs. */
function checkTotal(outputs: readonly Output[]): Finding | undefined {
  let total = 0;
  for (const { to, bytes, marks } of outputs) {
    if (to !== "s") total += bytes;
    if (total <= tileLimits.live) continue;

    const message = `this block's outputs come to ${sizeText(total)} here, and at most ${sizeText(tileLimits.live)} may be live`;
    const help = "make the outputs smaller, and do the work in several parts";
    return { code: "tile-size", message, marks, help };
  }
  return undefined;
}

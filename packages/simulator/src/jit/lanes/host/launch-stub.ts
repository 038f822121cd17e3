/** The stub of a launch: it binds the tiles, calls the body, and commits them. */
import { builders, type ExpressionLike } from "@linx/isa";
import type { BoundTiles } from "../../../execute/separated.ts";
import { firstOutputWindow, windowCount } from "../../../state/local-space.ts";
import type { Tile } from "../../../state/tile-file.ts";
import type { JitContext } from "../../host.ts";
import { exchange } from "../../layout.ts";
import type { StubTile, StubWriter } from "../../tiles/stub-writer.ts";
import { slot } from "../layout.ts";
import type { Site } from "./sites.ts";

const { ltU, ne, or } = builders;

/**
 * The tiles are those of a launch of so many `groups`, whose scratch was within the limit. `proof` is
 * the number of the one that has admitted them, or zero.
 */
export function writeLaunch(
  writer: StubWriter,
  { floatFlags }: JitContext,
  { block, known }: Site,
  bound: BoundTiles,
  groups: number,
  proof: number,
  callBody: () => void,
): void {
  const { scratch } = bound;
  const endGroup = writer.readSlot(slot.endGroup);
  // An earlier stub in the chain may have begun it.
  writer.missIf(writer.readSlot(slot.isUnderway));
  if (scratch) writer.missIf(ne(endGroup, groups));
  if (floatFlags && known.shape.floats.length > 0)
    writer.missIf(writer.readSlot(exchange.needsExactFloats));

  const inputs = writer.findInputs();
  if (proof) {
    writer.missIf(ne(writer.readSlot(slot.proof), proof));
    writer.guardNotes(inputs, bound.inputs);
  }
  const made = block.newTiles
    .filter((output) => !!output)
    .filter(({ isScratch }) => !isScratch);
  const outputs = writer.reserve(made);
  const describe = (
    at: number,
    offset: ExpressionLike,
    size: ExpressionLike,
  ): void => {
    writer.writeSlot(at, offset);
    writer.writeSlot(at + 1, size);
  };

  describe(slot.scratch, scratch?.offset ?? 0, scratch?.size ?? 0);
  for (let window = 1; window < windowCount; window++) {
    const at = slot.tiles + 2 * window;
    const input = inputs[window - 1];
    const output = block.newTiles[window - firstOutputWindow];
    const tile =
      output && (output.isScratch ? scratch : outputs[made.indexOf(output)]);
    if (input) describe(at, input.offset, writer.read(input, "size"));
    else describe(at, tile?.offset ?? 0, output?.size ?? 0);
  }
  for (const [at, { size }] of made.entries())
    writer.clear(outputs[at] as StubTile, size);

  callBody();
  const isUnderway = or(
    ne(writer.readSlot(slot.group), endGroup),
    ltU(
      writer.readSlot(exchange.launchBudget),
      writer.readSlot(slot.instructions),
    ),
  );
  writer.writeSlot(slot.isUnderway, isUnderway);
  writer.missIf(isUnderway);

  writer.commit(inputs, made);
  for (const [at, output] of made.entries()) {
    const { written, filledWith } = bound.outputs[
      block.newTiles.indexOf(output)
    ] as Tile;
    if (output.hand >= 0)
      writer.push(output.hand, outputs[at] as StubTile, {
        ...output,
        written,
        filledWith,
      });
  }
}

/** From assembly source to tile blocks. */
import { assemble } from "@linx/assembler";
import { Image, readBlock } from "@linx/blocks";
import { SourceFile } from "@linx/diagnostics";

export function blocksOf(lines) {
  const source = new SourceFile("test.s", `${lines.join("\n")}\n`);
  const { object, diagnostics } = assemble(source, {});
  if (!object) throw new Error(diagnostics[0].message);

  const image = new Image(object);
  const blocks = [readBlock(image, image.sections[0].address)];
  while (blocks.length < lines.length)
    blocks.push(readBlock(image, blocks.at(-1).end));
  return { image, blocks };
}

/** The bounds of a block whose dimensions are constants. */
export const boundsOf = ({ descriptors }) =>
  descriptors
    .filter(({ kind }) => kind === "dimension")
    .map(({ offset }) => offset);

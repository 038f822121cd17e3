/** One block by itself, as the simulator asks on reaching it and as the check of an image does. */
import {
  type Block,
  type Body,
  bodyAddressOf,
  type Image,
  readBody,
} from "@linx/blocks";
import { precedentsOf } from "@linx/tile-model";
import { checkBinding } from "./binding.ts";
import { suspectedSecondWrites } from "./bodies/outputs.ts";
import { checkBody } from "./body.ts";
import { checkBranchArguments } from "./branch-arguments.ts";
import {
  checkBodilessContents,
  checkHints,
  checkScalarContents,
  missingHeader,
} from "./contents.ts";
import { type Finding, firstOfEachRule } from "./finding.ts";
import { checkLaneHeader } from "./lane-header.ts";
import { undecodable } from "./undecodable.ts";

/** What hardware would object to on reaching one block, wherever it goes from there. */
export function validateBlock(image: Image, block: Block): Finding[] {
  const address =
    block.kind.model === "lanes" ? bodyAddressOf(image, block) : undefined;
  const inBody =
    address === undefined
      ? []
      : validateBody(image, block, readBody(image, address));
  return [...checkAlone(image, block), ...inBody];
}

/** A block's body, or the part of it that a computed jump leads to. */
export function validateBody(
  image: Image,
  block: Block,
  body: Body,
): Finding[] {
  if (block.kind.model !== "lanes") return [];
  return [
    ...checkBody(image, body),
    ...suspectedSecondWrites(body),
    ...checkBinding(block, block.kind, body),
  ];
}

/** `before` is the block before code that has no header. */
export function checkAlone(
  image: Image,
  block: Block,
  before?: Block,
): Finding[] {
  const findings = firstOfEachRule([
    ...checkShape(image, block),
    ...checkHints(block),
  ]);
  if (block.isCutShort) findings.push(undecodable(image, block.end));
  if (block.header || block.instructions.length === 0) return findings;

  const noHeader = missingHeader(block, before);
  // Where it is read as an STD block, it must be a legal one.
  return isReadAsBlock(image, block) ? [noHeader, ...findings] : [noHeader];
}

export function isReadAsBlock({ isa }: Image, { header }: Block): boolean {
  return header !== undefined || isa.dialect.tolerates.includes("no-header");
}

function checkShape(image: Image, block: Block): Finding[] {
  const { kind } = block;
  // Whatever such a header lacks may be in the bits that cannot be read.
  const isHeaderCutShort = block.isCutShort && block.instructions.length === 0;
  if (isHeaderCutShort && kind.model !== "scalar") return [];

  switch (kind.model) {
    case "scalar":
      return [
        ...checkScalarContents(block, kind),
        ...checkBranchArguments(block),
      ];
    case "lanes":
      return checkLaneHeader(block, kind, image.isa.dialect);
    case "bodiless": {
      const contents = checkBodilessContents(block, kind);
      const isTileBlock = block.tileFunction && contents.length === 0;
      return isTileBlock
        ? precedentsOf(image, block).checkHeader(block)
        : contents;
    }
    case "template":
      return [];
  }
}

/** One block by itself, as the simulator asks on reaching it and as the check of an image does. */
import type { Block, Image } from "@linx/blocks";
import { PlanCache } from "@linx/tile-model";
import { type Finding, firstOfEachRule } from "../report/diagnostic.ts";
import { checkBranchArguments } from "./branch-arguments.ts";
import {
  checkBodilessContents,
  checkHints,
  checkScalarContents,
  missingHeader,
} from "./contents.ts";
import { checkLaneHeader } from "./lane-header.ts";
import { undecodable } from "./undecodable.ts";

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
  return header !== undefined || isa.dialect.hasImplicitHeaders;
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
      return isTileBlock ? new PlanCache(image, block).checkHeader() : contents;
    }
    case "template":
      return [];
  }
}

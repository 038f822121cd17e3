/** Checks one block by itself, without its targets or its body. */

import type { Block, Finding, Image } from "@linx/blocks";
import { PlanCache } from "@linx/tile-model";
import { firstOfEachRule } from "../report/cascades.ts";
import { checkBranchArguments } from "./branch-arguments.ts";
import {
  checkBodilessContents,
  checkHints,
  checkLayouts,
  checkScalarContents,
  missingHeader,
} from "./contents.ts";
import { undecodable } from "./instructions.ts";
import { checkLaneHeader } from "./lane-header.ts";

/** `before` is the block before code that has no header. */
export function checkAlone(
  image: Image,
  block: Block,
  before?: Block,
): Finding[] {
  const findings = firstOfEachRule([
    ...checkShape(image, block),
    ...checkHints(block),
    ...checkLayouts(block),
  ]);
  if (block.isCutShort) findings.push(undecodable(image, block.end));
  if (block.header || block.instructions.length === 0) return findings;

  const noHeader = missingHeader(block, before);
  // A dialect that reads such code as an STD block holds it to the rules of one.
  return isReadAsBlock(image, block) ? [noHeader, ...findings] : [noHeader];
}

export function isReadAsBlock({ isa }: Image, { header }: Block): boolean {
  return header !== undefined || isa.dialect.hasImplicitHeaders;
}

function checkShape(image: Image, block: Block): Finding[] {
  const { kind } = block;
  // The descriptors that such a header lacks may be in the undecodable bytes.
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
      if (contents) return [contents];
      return block.tileFunction
        ? new PlanCache(image, block).checkHeader()
        : [];
    }
    case "template":
      return [];
  }
}

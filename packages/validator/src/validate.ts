import {
  type Block,
  type Body,
  bodyAddressOf,
  type Image,
  readBody,
  recover,
} from "@linx/blocks";
import { classOf } from "@linx/isa";
import { checkBinding } from "./binding.ts";
import { checkBody } from "./body.ts";
import { checkBranchArguments } from "./branch-arguments.ts";
import {
  checkBodilessContents,
  checkHints,
  checkScalarContents,
} from "./contents.ts";
import { type Finding, firstOfEachRule } from "./finding.ts";
import { checkLaneHeader } from "./lane-header.ts";
import { checkBodyPlace, checkTargets } from "./targets.ts";
import { checkTileBlock } from "./tiles/plan.ts";
import { undecodable } from "./undecodable.ts";

/** Everything that can be known of an image without running it, in order of address. */
export function validate(image: Image): Finding[] {
  const recovery = recover(image);
  const findings: Finding[] = [];
  // What is no body is not held to the rules of one.
  const notBodies = new Set<number>();
  // A body that is part of a block is one mistake, which its B.TEXT reports.
  const swallowedBodies: number[] = [];

  for (const block of recovery.blocks) {
    findings.push(
      ...checkAlone(image, block),
      ...checkTargets(image, recovery, block),
    );

    const address = bodyAddressOf(image, block);
    if (address === undefined) continue;
    if (block.kind.model !== "lanes") {
      notBodies.add(address);
      continue;
    }

    const misplacedBody = checkBodyPlace(image, recovery, block);
    if (misplacedBody) {
      findings.push(misplacedBody);
      swallowedBodies.push(address);
      notBodies.add(address);
    } else {
      findings.push(
        ...checkBinding(block, block.kind, readBody(image, address)),
      );
    }
  }

  for (const body of recovery.bodies) {
    if (!notBodies.has(body.address)) findings.push(...checkBody(image, body));
  }

  const swallowed = laneInstructionsOf(image, swallowedBodies);
  return findings
    .filter(({ marks: [[address]] }) => !swallowed.has(address))
    .sort((a, b) => a.marks[0][0] - b.marks[0][0]);
}

function laneInstructionsOf(
  image: Image,
  bodies: readonly number[],
): Set<number> {
  return new Set(
    bodies
      .flatMap((address) => [...readBody(image, address).steps.values()])
      .filter(({ instruction }) => classOf(instruction.form) === "lane")
      .map(({ instruction }) => instruction.address),
  );
}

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
  return [...checkBody(image, body), ...checkBinding(block, block.kind, body)];
}

function checkAlone(image: Image, block: Block): Finding[] {
  const findings = firstOfEachRule([
    ...checkShape(block),
    ...checkHints(block),
  ]);
  if (block.isCutShort) findings.push(undecodable(image, block.end));
  if (block.header || block.instructions.length === 0) return findings;

  const noHeader: Finding = {
    code: "no-header",
    message: "this code is in no block",
    marks: [[block.address]],
    help: "start a block with a header such as BSTART.STD; a body that another file names needs a global label",
  };
  // Where it is read as an STD block, it must be a legal one.
  const isImplicitBlock = image.isa.dialect.tolerates.includes(noHeader.code);
  return isImplicitBlock ? [noHeader, ...findings] : [noHeader];
}

function checkShape(block: Block): Finding[] {
  const { kind } = block;
  switch (kind.model) {
    case "scalar":
      return [
        ...checkScalarContents(block, kind),
        ...checkBranchArguments(block),
      ];
    case "lanes":
      return checkLaneHeader(block, kind);
    case "bodiless": {
      const contents = checkBodilessContents(block, kind);
      const isTileBlock = block.tileFunction && contents.length === 0;
      return isTileBlock ? checkTileBlock(block) : contents;
    }
    case "template":
      return [];
  }
}

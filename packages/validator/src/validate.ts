import {
  type Block,
  type Body,
  bodyAddressOf,
  type Image,
  readBody,
  recover,
} from "@linx/blocks";
import { checkBinding } from "./binding.ts";
import { suspectedSecondWrites } from "./bodies/outputs.ts";
import { checkBody, checkBodyAhead } from "./body.ts";
import { checkBranchArguments } from "./branch-arguments.ts";
import {
  checkBodilessContents,
  checkHints,
  checkScalarContents,
} from "./contents.ts";
import { type Finding, firstOfEachRule, severityOf } from "./finding.ts";
import { checkFlow } from "./flow/check-flow.ts";
import { checkInstructions } from "./instructions.ts";
import { checkLaneHeader } from "./lane-header.ts";
import {
  firstOfEachLanding,
  withoutRepeats,
  withoutSwallowed,
  withoutUnmarkedData,
} from "./repercussions.ts";
import { checkBodyPlace, checkTargets } from "./targets.ts";
import { checkTileBlock } from "./tiles/plan.ts";
import { undecodable } from "./undecodable.ts";

/** Everything that can be known of an image without running it, in order of address. */
export function validate(image: Image): Finding[] {
  const recovery = recover(image);
  const findings: Finding[] = [];
  // What is no body is not held to the rules of one.
  const notBodies = new Set<number>();
  const swallowedBodies: number[] = [];
  // What a block does is not followed if it is wrong in itself.
  const illegal = new Set<Block>();
  const isError = (finding: Finding): boolean =>
    severityOf(finding, image.isa.dialect, {}) === "error";

  for (const block of recovery.blocks) {
    const own = checkAlone(image, block);
    findings.push(...own, ...checkTargets(image, recovery, block));
    if (isReadAsBlock(image, block))
      findings.push(...firstOfEachRule(checkInstructions(block)));
    if (own.some(isError)) illegal.add(block);

    const address = bodyAddressOf(image, block);
    if (address === undefined) continue;
    if (block.kind.model !== "lanes") {
      notBodies.add(address);
      continue;
    }

    const misplacedBody = checkBodyPlace(image, recovery, block);
    if (misplacedBody) {
      findings.push(misplacedBody);
      illegal.add(block);
      swallowedBodies.push(address);
      notBodies.add(address);
    } else {
      findings.push(
        ...checkBinding(block, block.kind, readBody(image, address)),
      );
    }
  }

  const inBodies = recovery.bodies
    .filter(({ address }) => !notBodies.has(address))
    .flatMap((body) =>
      checkBodyAhead(image, body, recovery.bodyEntries.has(body.address)),
    );

  const all = firstOfEachLanding(image, findings)
    .concat(
      withoutRepeats(inBodies),
      checkFlow(image, recovery.blocks, illegal),
    )
    .sort((a, b) => a.marks[0][0] - b.marks[0][0]);
  return withoutUnmarkedData(
    image,
    withoutSwallowed(image, swallowedBodies, all),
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
  return [
    ...checkBody(image, body),
    ...suspectedSecondWrites(body),
    ...checkBinding(block, block.kind, body),
  ];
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
  return isReadAsBlock(image, block) ? [noHeader, ...findings] : [noHeader];
}

function isReadAsBlock({ isa }: Image, { header }: Block): boolean {
  return header !== undefined || isa.dialect.tolerates.includes("no-header");
}

function checkShape(block: Block): Finding[] {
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

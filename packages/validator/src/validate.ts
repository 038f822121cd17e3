import {
  type Block,
  type Body,
  bodyAddressOf,
  type Image,
  isPadding,
  type Recovery,
  readBody,
  recover,
} from "@linx/blocks";
import { isAllowedInPlace } from "./allowances.ts";
import { checkBinding } from "./binding.ts";
import { suspectedSecondWrites } from "./bodies/outputs.ts";
import { checkBody, checkBodyAhead } from "./body.ts";
import { checkBranchArguments } from "./branch-arguments.ts";
import {
  checkBodilessContents,
  checkHints,
  checkScalarContents,
  missingHeader,
} from "./contents.ts";
import { checkFallsThrough } from "./falling-off.ts";
import {
  type Finding,
  firstOfEachRule,
  type Policy,
  severityOf,
} from "./finding.ts";
import { checkFlow } from "./flow/check-flow.ts";
import { checkInstructions } from "./instructions.ts";
import { checkLaneHeader } from "./lane-header.ts";
import {
  firstOfEachLanding,
  oneOfEachMistake,
  withoutRepeats,
  withoutSwallowed,
  withoutUnmarkedData,
} from "./repercussions.ts";
import { rowsInDoubt } from "./screen.ts";
import { checkBodyPlace, checkTargets } from "./targets.ts";
import { precedentsOf } from "./tiles/precedents.ts";
import { undecodable } from "./undecodable.ts";

/**
 * Everything that can be known of an image without running it, in order of address.
 * What `policy` or `.allow` lets pass is left out, and hides nothing else.
 */
export function validate(
  image: Image,
  policy: Policy = {},
  recovery: Recovery = recover(image),
): Finding[] {
  const findings: Finding[] = [];
  // What is no body is not held to the rules of one.
  const notBodies = new Set<number>();
  const swallowedBodies: number[] = [];
  // What a block does is not followed if it is wrong in itself.
  const illegal = new Set<number>();
  const { dialect } = image.isa;
  const isAllowed = (finding: Finding): boolean =>
    !severityOf(finding, dialect, policy) || isAllowedInPlace(image, finding);
  const isError = (finding: Finding): boolean =>
    severityOf(finding, dialect, {}) === "error" && !isAllowed(finding);

  const { table } = recovery;
  // A rule that a plain scalar block or a template can break needs its trait in screen.ts.
  for (const row of rowsInDoubt(recovery)) {
    const block = table.block(row);
    const before = block.header || row === 0 ? undefined : table.block(row - 1);
    const own = checkAlone(image, block, before);
    findings.push(...own, ...checkTargets(image, recovery, block));
    if (isReadAsBlock(image, block))
      findings.push(...firstOfEachRule(checkInstructions(block)));
    if (own.some(isError) || isMeaningless(block)) illegal.add(block.address);

    const address = bodyAddressOf(image, block);
    if (address === undefined) continue;
    if (block.kind.model !== "lanes") {
      notBodies.add(address);
      continue;
    }

    const misplacedBody = checkBodyPlace(image, recovery, block);
    if (misplacedBody) {
      findings.push(misplacedBody);
      illegal.add(block.address);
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
      checkFlow(table, illegal, isAllowed),
      checkFallsThrough(table, illegal),
    )
    .sort((a, b) => a.marks[0][0] - b.marks[0][0]);
  const inCode = withoutUnmarkedData(
    image,
    withoutSwallowed(image, swallowedBodies, all),
  );
  return oneOfEachMistake(
    inCode.filter((finding) => !isAllowed(finding)),
    isError,
  );
}

/** Allowing its rule does not tell what such a block does. */
function isMeaningless({ kind, instructions, isCutShort }: Block): boolean {
  const takesInstructions =
    kind.model === "scalar" || kind.model === "template";
  return isCutShort || (!takesInstructions && !instructions.every(isPadding));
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

function checkAlone(image: Image, block: Block, before?: Block): Finding[] {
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

function isReadAsBlock({ isa }: Image, { header }: Block): boolean {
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
      return checkLaneHeader(block, kind);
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

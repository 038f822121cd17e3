/** The driver: checks blocks, then bodies, then the flow between blocks, and drops cascading errors. */
import {
  type Block,
  type Body,
  bodyAddressOf,
  type Finding,
  type Image,
  isPadding,
  type Recovery,
  readBody,
  recover,
} from "@linx/blocks";
import { checkAlone, isReadAsBlock } from "./blocks/check-block.ts";
import { checkFallsThrough } from "./blocks/fall-through.ts";
import { checkInstructions } from "./blocks/instructions.ts";
import { rowsToCheck } from "./blocks/prefilter.ts";
import { checkBodyTarget, checkTargets } from "./blocks/targets.ts";
import { checkBarriers, checkBinding } from "./bodies/binding.ts";
import { checkBody, checkBodyAndPaths } from "./bodies/check-body.ts";
import { possibleSecondWrites } from "./bodies/outputs.ts";
import { checkFlow } from "./dataflow/check-flow.ts";
import {
  culpritOf,
  firstOfEachRule,
  firstOfEachTarget,
  oneOfEachMistake,
  withoutDuplicates,
  withoutMisplacedBodies,
  withoutUnmarkedData,
} from "./report/cascades.ts";
import {
  type Policy,
  type RatedFinding,
  severityOf,
} from "./report/severity.ts";

/**
 * Everything that can be known of an image without running it, in order of address.
 * An allowed finding is left out, and hides no other.
 */
export function validate(
  image: Image,
  policy: Policy = {},
  recovery: Recovery = recover(image),
): RatedFinding[] {
  const { table, bodies, bodyEntries } = recovery;
  const isAllowed = (finding: Finding): boolean =>
    !severityOf(finding, image, policy);
  // `strict` changes how findings are rated, and never which are made.
  const isError = (finding: Finding): boolean =>
    severityOf(finding, image, { allow: policy.allow }) === "error";

  const { findings, illegal, notBodies, misplacedBodies, bound } = checkBlocks(
    recovery,
    isError,
  );
  const inBodies = bodies
    .filter(({ address }) => !notBodies.has(address))
    .flatMap((body) => [
      ...checkBodyAndPaths(image, body, bodyEntries.has(body.address)),
      ...(bound.has(body.address) ? [] : checkBarriers(body)),
    ]);

  let all = [
    ...firstOfEachTarget(image, findings),
    ...withoutDuplicates(inBodies),
    ...checkFlow(table, illegal, isAllowed),
    ...checkFallsThrough(table, illegal),
  ].sort((a, b) => culpritOf(a) - culpritOf(b));
  all = withoutMisplacedBodies(image, misplacedBodies, all);
  all = withoutUnmarkedData(image, all);

  const rated = all.flatMap((finding) => {
    const severity = severityOf(finding, image, policy);
    return severity ? { ...finding, severity } : [];
  });
  return oneOfEachMistake(rated, isError);
}

/** Checks each block by itself, and against its targets and its body. All sets hold addresses. */
function checkBlocks(
  recovery: Recovery,
  isError: (finding: Finding) => boolean,
) {
  const { table } = recovery;
  const { image } = table;
  const findings: Finding[] = [];
  // Blocks whose effects the flow analysis must not trust.
  const illegal = new Set<number>();
  // Targets of B.TEXT that are no bodies, and those of them in a block or outside the code.
  const notBodies = new Set<number>();
  const misplacedBodies: number[] = [];
  // The bodies that have been checked against a header.
  const bound = new Set<number>();

  // A rule that a plain scalar block or a template can break needs a trait in the prefilter.
  for (const row of rowsToCheck(recovery)) {
    const block = table.block(row);
    if (mayBeData(image, block)) {
      illegal.add(block.address);
      continue;
    }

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

    const misplaced = checkBodyTarget(image, recovery, block);
    if (misplaced) {
      findings.push(misplaced);
      illegal.add(block.address);
      misplacedBodies.push(address);
      notBodies.add(address);
    } else {
      bound.add(address);
      const body = readBody(image, address);
      findings.push(...checkBinding(block, block.kind, body));
    }
  }
  return { findings, illegal, notBodies, misplacedBodies, bound };
}

/** A stripped executable has lost the marks of its data. If a run reaches such a block, it is checked then. */
function mayBeData(image: Image, { header, address }: Block): boolean {
  return !header && image.isStripped && !image.starts.includes(address);
}

/** Such a block has no defined effect, even if the rule that it breaks is allowed. */
function isMeaningless({ kind, instructions, isCutShort }: Block): boolean {
  const takesInstructions =
    kind.model === "scalar" || kind.model === "template";
  return isCutShort || (!takesInstructions && !instructions.every(isPadding));
}

/** What hardware would object to on reaching one block, wherever it goes from there. The simulator asks for it then. */
export function validateBlock(image: Image, block: Block): Finding[] {
  const address =
    block.kind.model === "lanes" ? bodyAddressOf(image, block) : undefined;
  const inBody =
    address === undefined
      ? []
      : validateBody(image, block, readBody(image, address));
  return [...checkAlone(image, block), ...inBody];
}

/** Checks a block's body, or the part of it that a computed jump leads to. */
export function validateBody(
  image: Image,
  block: Block,
  body: Body,
): Finding[] {
  if (block.kind.model !== "lanes") return [];
  return [
    ...checkBody(image, body),
    ...possibleSecondWrites(body),
    ...checkBinding(block, block.kind, body),
  ];
}

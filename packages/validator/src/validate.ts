import {
  type Block,
  bodyAddressOf,
  type Image,
  isPadding,
  type Recovery,
  readBody,
  recover,
} from "@linx/blocks";
import { checkAlone, isReadAsBlock } from "./blocks/check-block.ts";
import { checkFallsThrough } from "./blocks/fall-through.ts";
import { checkInstructions } from "./blocks/instructions.ts";
import { rowsInDoubt } from "./blocks/prefilter.ts";
import { checkBodyPlace, checkTargets } from "./blocks/targets.ts";
import { checkBinding } from "./bodies/binding.ts";
import { checkBodyAhead } from "./bodies/check-body.ts";
import { checkFlow } from "./dataflow/check-flow.ts";
import { isAllowedInPlace } from "./report/allowances.ts";
import {
  firstOfEachLanding,
  oneOfEachMistake,
  withoutRepeats,
  withoutSwallowed,
  withoutUnmarkedData,
} from "./report/cascades.ts";
import {
  type Finding,
  firstOfEachRule,
  type Policy,
  severityOf,
} from "./report/diagnostic.ts";

/**
 * Everything that can be known of an image without running it, in order of address.
 * What `policy` or `.allow` lets pass is left out, and hides nothing else.
 */
export function validate(
  image: Image,
  policy: Policy = {},
  recovery: Recovery = recover(image),
): Finding[] {
  const { dialect } = image.isa;
  const isAllowed = (finding: Finding): boolean =>
    !severityOf(finding, dialect, policy) || isAllowedInPlace(image, finding);
  const isError = (finding: Finding): boolean =>
    severityOf(finding, dialect, {}) === "error" && !isAllowed(finding);

  const { table } = recovery;
  const { findings, illegal, notBodies, swallowedBodies } = checkBlocks(
    recovery,
    isError,
  );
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

interface CheckedBlocks {
  readonly findings: Finding[];
  /** The addresses of the blocks that are wrong in themselves. What they do is not followed. */
  readonly illegal: ReadonlySet<number>;
  /** What a B.TEXT names and is no body, and so is not held to the rules of one. */
  readonly notBodies: ReadonlySet<number>;
  /** Those of them that lie in a block or outside the code. */
  readonly swallowedBodies: readonly number[];
}

/** Each block by itself, and against its targets and its body. */
function checkBlocks(
  recovery: Recovery,
  isError: (finding: Finding) => boolean,
): CheckedBlocks {
  const { table } = recovery;
  const { image } = table;
  const findings: Finding[] = [];
  const notBodies = new Set<number>();
  const swallowedBodies: number[] = [];
  const illegal = new Set<number>();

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
  return { findings, illegal, notBodies, swallowedBodies };
}

/** Allowing its rule does not tell what such a block does. */
function isMeaningless({ kind, instructions, isCutShort }: Block): boolean {
  const takesInstructions =
    kind.model === "scalar" || kind.model === "template";
  return isCutShort || (!takesInstructions && !instructions.every(isPadding));
}

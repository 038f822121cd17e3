/**
 * The validator's findings on a draft. A wrong statement leaves a hole in the code, and
 * what only the hole explains is not reported: anything about the block or body that
 * has it, and what is concluded about later blocks from the path that leads to them.
 */
import { type Block, type Body, startsBlock } from "@linx/blocks";
import { type Finding, validateBlock } from "@linx/validator";
import { type Code, rootOf, type Site } from "./code.ts";

export function withoutEchoes(
  findings: readonly Finding[],
  code: Code,
): Finding[] {
  const damaged = new Set<Block | Body>(
    code.holes
      .flatMap((hole) => sitesBeside(code, rootOf(hole).line))
      .flatMap((site) => [...unitsOf(site), ...code.headersOf(site)]),
  );
  const later = blocksAfter(code, damaged);

  return findings.filter((finding) => {
    const sites = finding.marks.flatMap(([at]) => code.siteAt(at) ?? []);
    const isDamaged = sites.flatMap(unitsOf).some((unit) => damaged.has(unit));
    // The hole may be the B.TEXT that would have claimed the code.
    if (isDamaged || finding.code === "no-header") return false;

    const block = sites.find((site) => site.block)?.block;
    if (!block || !later.has(block)) return true;
    return validateBlock(code.image, block).some(
      (own) => own.code === finding.code,
    );
  });
}

function sitesBeside(code: Code, line: number): Site[] {
  const { before, within, after } = code.around(line);
  const isBeforeOpen = before?.instruction.form.role.kind !== "stop";
  const isAfterOpen = after && !startsBlock(after.instruction);
  return [
    ...(before && (isBeforeOpen || before.block) ? [before] : []),
    ...within,
    ...(isAfterOpen ? [after] : []),
  ];
}

function unitsOf({ block, bodies }: Site): (Block | Body)[] {
  return block ? [block, ...bodies] : bodies;
}

function blocksAfter(
  { graph }: Code,
  damaged: ReadonlySet<Block | Body>,
): Set<Block> {
  // A damaged block may have lost its edge to the next.
  const reached = new Set(
    graph
      .filter(({ block }) => damaged.has(block))
      .flatMap(({ index }) => graph.slice(index, index + 2)),
  );
  for (const { next, target } of reached) {
    if (next) reached.add(next);
    if (target) reached.add(target);
  }
  return new Set(Array.from(reached, ({ block }) => block));
}

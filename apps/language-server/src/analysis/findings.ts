/**
 * The validator's findings on a draft. A wrong statement leaves a hole in the code, and
 * what only the hole explains is not reported: anything about the block or body that
 * has it, and what is concluded about later blocks from the path that leads to them.
 */
import type { Assembled } from "@linx/assembler";
import { type Block, type Body, Graph, noRow, startsBlock } from "@linx/blocks";
import { lastAtOrBefore } from "@linx/diagnostics";
import { type Finding, validateBlock } from "@linx/validator";
import { Code, holesOf, placeAt, rootOf, type Site } from "./code.ts";
import type { Draft } from "./draft.ts";

export function withoutEchoes(
  findings: readonly Finding[],
  draft: Draft,
  assembled: Assembled,
): Finding[] {
  const blocks = blocksInQuestion(findings, draft, assembled);
  const code = new Code(draft, assembled, blocks);
  const damaged = new Set<Block | Body>(
    code.holes
      .flatMap((hole) => sitesBeside(code, rootOf(hole).line))
      .flatMap((site) => [...unitsOf(site), ...code.headersOf(site)]),
  );
  const later = rowsAfter(code, damaged);

  return findings.filter((finding) => {
    const sites = finding.marks.flatMap(([at]) => code.siteAt(at) ?? []);
    const isDamaged = sites.flatMap(unitsOf).some((unit) => damaged.has(unit));
    // The hole may be the B.TEXT that would have claimed the code.
    if (isDamaged || finding.code === "no-header") return false;

    const block = sites.find((site) => site.block)?.block;
    if (!block || !later.has(code.table.rowAt(block.address))) return true;
    return validateBlock(code.image, block).some(
      (own) => own.code === finding.code,
    );
  });
}

/** Those that a finding marks, or that may lie beside a hole. To place every instruction would take a fifth of an edit. */
function blocksInQuestion(
  findings: readonly Finding[],
  { image, recovery: { table } }: Draft,
  assembled: Assembled,
): Block[] {
  const lineOf = (row: number): number => {
    const place = placeAt(image, assembled, table.address(row));
    return place ? rootOf(place).line : 0;
  };
  const rows = new Set(
    findings.flatMap(({ marks }) => marks.map(([at]) => table.rowBefore(at))),
  );

  const holes = holesOf(assembled)
    .map((hole) => rootOf(hole).line)
    .sort((a, b) => a - b);
  // Within a section, blocks are in the order of their lines. So halving finds those around each hole.
  const search = (first: number, last: number): void => {
    rows.add(first).add(last);
    const hole = holes[lastAtOrBefore(holes, lineOf(last), (line) => line)];
    if (last - first < 2 || hole === undefined || hole < lineOf(first)) return;

    const middle = (first + last) >>> 1;
    search(first, middle);
    search(middle, last);
  };
  for (const { address, end } of image.sections) {
    const [first, last] = [
      table.rowBefore(address - 1) + 1,
      table.rowBefore(end - 1),
    ];
    if (first <= last) search(first, last);
  }

  rows.delete(noRow);
  return [...rows].sort((a, b) => a - b).map((row) => table.block(row));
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

function rowsAfter(
  { table }: Code,
  damaged: ReadonlySet<Block | Body>,
): Set<number> {
  const graph = Graph.of(table);
  // A damaged block may have lost its edge to the next.
  const reached = new Set(
    [...damaged]
      .filter((unit) => "kind" in unit)
      .map(({ address }) => table.rowAt(address))
      .flatMap((row) => (row + 1 < table.length ? [row, row + 1] : row)),
  );
  for (const row of reached) {
    for (const successor of [graph.next(row), graph.target(row)]) {
      if (successor !== noRow) reached.add(successor);
    }
  }
  return reached;
}

/**
 * Suppresses cascading errors. A statement that does not assemble is missing from the object, so
 * a mistyped `setc.ne` would also bring "this COND block never sets its condition". Dropped are
 * all findings about the damaged block or body, and the dataflow findings of blocks that it reaches.
 */
import type { Assembled } from "@linx/assembler";
import { type Block, type Body, Graph, noRow, startsBlock } from "@linx/blocks";
import { lastAtOrBefore } from "@linx/diagnostics";
import { type RatedFinding, validateBlock } from "@linx/validator";
import { badStatementsOf, Code, placeAt, rootOf, type Site } from "./code.ts";
import type { Draft } from "./draft.ts";

export function withoutCascadingErrors(
  findings: readonly RatedFinding[],
  draft: Draft,
  assembled: Assembled,
): RatedFinding[] {
  const blocks = relevantBlocks(findings, draft, assembled);
  const code = new Code(draft, assembled, blocks);
  const badLines = new Set(code.badStatements.map((bad) => rootOf(bad).line));
  const damaged = new Set<Block | Body>(
    [...badLines]
      .flatMap((line) => sitesBeside(code, line))
      .flatMap((site) => [...unitsOf(site), ...code.headersOf(site)]),
  );
  const later = rowsAfter(code, damaged);

  return findings.filter((finding) => {
    const sites = finding.marks.flatMap(([at]) => code.siteAt(at) ?? []);
    const isDamaged = sites.flatMap(unitsOf).some((unit) => damaged.has(unit));
    // The bad statement may be the B.TEXT that would have made this code a body.
    if (isDamaged || finding.code === "no-header") return false;

    const block = sites.find((site) => site.block)?.block;
    if (!block || !later.has(code.table.rowAt(block.address))) return true;
    return validateBlock(code.image, block).some(
      (own) => own.code === finding.code,
    );
  });
}

/** The blocks that a finding marks or that border a bad statement. Locating all blocks would add a fifth to the time of an edit. */
function relevantBlocks(
  findings: readonly RatedFinding[],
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

  const badLines = badStatementsOf(assembled)
    .map((bad) => rootOf(bad).line)
    .sort((a, b) => a - b);
  // Within a section, blocks are in the order of their lines. Bisection finds those around each bad line.
  const search = (first: number, last: number): void => {
    rows.add(first).add(last);
    const bad =
      badLines[lastAtOrBefore(badLines, lineOf(last), (line) => line)];
    if (last - first < 2 || bad === undefined || bad < lineOf(first)) return;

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

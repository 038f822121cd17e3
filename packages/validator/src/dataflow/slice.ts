/**
 * A backward slice of the control-flow graph: the blocks that the analysis has to visit.
 *
 * Most of a compiled program leads to no tile, and is never decoded. The slice has each block
 * that may break a flow rule, and all that can reach it through at most one call. If `main`
 * calls `run`, which calls a `kernel` with a TLOAD, it has the blocks of `kernel` up to the
 * TLOAD and those of `run` up to the call. The first blocks of the program are added for T and U.
 */
import {
  type Block,
  type BlockTable,
  type Graph,
  type Head,
  noRow,
} from "@linx/blocks";
import { effectsOf } from "@linx/isa";

/** How many blocks from the start of a program are followed for the sake of T and U alone. */
const openingBlocks = 256;

/** Whether it may break a flow rule, other than by reading a T or U that nothing has written. */
export function mayBreakFlowRule({ kind, header }: Block): boolean {
  if (kind.model !== "template") return kind.model !== "scalar";
  return header !== undefined && effectsOf(header)[0]?.op === "perform";
}

/** The rows of the blocks that may break a flow rule. Blocks with one head give one answer. */
export function slicingCriteria(table: BlockTable): number[] {
  const known = new Map<Head, boolean>();
  const criteria: number[] = [];
  for (let row = 0; row < table.length; row++) {
    const head = table.head(row);
    if (head.kind.model === "scalar") continue;

    if (!known.has(head)) known.set(head, mayBreakFlowRule(table.block(row)));
    if (known.get(head)) criteria.push(row);
  }
  return criteria;
}

/** Rows, in ascending order. */
export function backwardSlice(
  graph: Graph,
  criteria: readonly number[],
): number[] {
  const isCall = (row: number): boolean =>
    graph.table.head(row).branch === "CALL";
  const slice = new Set<number>();

  /** Adds these rows and their predecessors, stopping at calls. Returns those calls. */
  const include = (rows: readonly number[]): number[] => {
    const calls: number[] = [];
    const worklist = [...rows];
    for (let row = worklist.pop(); row !== undefined; row = worklist.pop()) {
      if (slice.has(row)) continue;
      slice.add(row);
      for (const source of graph.sources(row))
        (isCall(source) ? calls : worklist).push(source);
    }
    return calls;
  };

  const callers = include(criteria);
  include(callers);
  include(openingOf(graph));
  return [...slice].sort((a, b) => a - b);
}

function openingOf(graph: Graph): number[] {
  const opening = new Set(graph.starts());
  for (const row of opening) {
    if (opening.size >= openingBlocks) break;
    for (const successor of [graph.next(row), graph.target(row)]) {
      if (successor !== noRow) opening.add(successor);
    }
  }
  return [...opening];
}

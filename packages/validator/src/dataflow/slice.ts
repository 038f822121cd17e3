/**
 * Which blocks are followed. Most of a compiled program leads to no tile, and is
 * never read. What is followed is each subject, the opening of the program, and
 * whatever may bring a state to one of those. A state that has made one call
 * makes no other, so the way back from a subject ends at the second call. The
 * opening is followed for the state that starts there, and needs no other caller.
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

/** Whether a block can break one of the rules, T and U aside. */
export function isSubject({ kind, header }: Block): boolean {
  if (kind.model !== "template") return kind.model !== "scalar";
  return header !== undefined && effectsOf(header)[0]?.op === "perform";
}

/** One block stands for all that share its head. */
export function subjectsOf(table: BlockTable): number[] {
  const known = new Map<Head, boolean>();
  const subjects: number[] = [];
  for (let row = 0; row < table.length; row++) {
    const head = table.head(row);
    if (head.kind.model === "scalar") continue;

    if (!known.has(head)) known.set(head, isSubject(table.block(row)));
    if (known.get(head)) subjects.push(row);
  }
  return subjects;
}

/** In order. */
export function rowsToFollow(
  graph: Graph,
  subjects: readonly number[],
): number[] {
  const isCall = (row: number): boolean =>
    graph.table.head(row).branch === "CALL";
  const chosen = new Set<number>();

  /** Chooses these rows, and all that lead to them with no call. Gives the calls that it has met. */
  const choose = (rows: readonly number[]): number[] => {
    const calls: number[] = [];
    const pending = [...rows];
    for (let row = pending.pop(); row !== undefined; row = pending.pop()) {
      if (chosen.has(row)) continue;
      chosen.add(row);
      for (const source of graph.sources(row))
        (isCall(source) ? calls : pending).push(source);
    }
    return calls;
  };

  const callers = choose(subjects);
  choose(callers);
  choose(openingOf(graph));
  return [...chosen].sort((a, b) => a - b);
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

/**
 * Bounds-check elimination, and the lowering of the checks that remain.
 *
 * A check may fail too early or for too much, since the interpreter then just runs the rest of the
 * block. So the first check of a base is widened to cover those that it dominates: in
 * `ldi [a0, 0]; ldi [a0, 24]`, it is for 32 bytes, and the second goes. A frame is thus checked
 * once, and not for each register that it saves or spills.
 */
import { getOrInsert } from "@linx/diagnostics";
import { dominates } from "../ir/graph.ts";
import type { Value } from "../ir/values.ts";
import type { Limits } from "./limits.ts";
import { type Block, type Check, guard } from "./statements.ts";

/** In bytes. Offsets that are further apart may well be in different objects. */
const widestCheck = 4096;

interface Placed {
  readonly check: Check;
  readonly block: Block;
}

export function mergeRangeChecks(
  blocks: readonly Block[],
  { isGuess }: Limits,
): void {
  const byBase = new Map<Value, Placed[]>();
  for (const block of blocks) {
    block.statements = block.statements.filter((check) => {
      if (check.kind !== "check") return true;

      const earlier = getOrInsert(byBase, check.inputs[0], () => []);
      const placed = { check, block };
      const cover = earlier.findLast((each) =>
        canCover(each, placed, isGuess),
      )?.check;
      if (cover) widen(cover, check);
      else earlier.push(placed);
      return !cover;
    });
  }
}

export function lowerRangeChecks(
  blocks: readonly Block[],
  limits: Limits,
): void {
  for (const block of blocks) {
    block.statements = block.statements.flatMap((statement) => {
      if (statement.kind !== "check") return statement;
      const failures = limits.failuresOf(statement);
      return failures.length > 0 ? guard(failures, statement.exit) : [];
    });
  }
}

/**
 * To widen for an access that may not run is a guess too, which fails at the very end of memory.
 * Such a store never strengthens the check of a load, which may be of read-only data.
 */
function canCover(first: Placed, second: Placed, isGuess: boolean): boolean {
  const [a, b] = [first.check, second.check];
  const width = Math.max(a.end, b.end) - Math.min(a.start, b.start);
  if (a.place !== b.place || width > widestCheck) return false;
  if (first.block === second.block) return true;

  return (
    (a.access === "store" || b.access === "load") &&
    (isGuess || width === a.end - a.start) &&
    dominates(first.block, second.block)
  );
}

function widen(cover: Check, { access, start, end }: Check): void {
  cover.start = Math.min(cover.start, start);
  cover.end = Math.max(cover.end, end);
  if (access === "store") cover.access = access;
}

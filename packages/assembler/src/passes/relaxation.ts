/**
 * Relaxation: gives each instruction the shortest form that reaches its target,
 * and each LEB128 number the fewest bytes that hold it.
 *
 * All start as written. Each round lays out the sections and grows those that
 * fall short, which may push others out of range. Only numbers shrink, and only
 * at first, so this ends, and for real code within a few rounds.
 *
 * A chain in which each growth forces just one more could take as many rounds
 * as it has links. So past a point a round also grows what is within a margin
 * of its limit, and the margin doubles until it exceeds any reach: the number
 * of rounds is bounded.
 */

import { Evaluator } from "../expressions/evaluator.ts";
import type { Leb128Fragment } from "../fixups/leb128.ts";
import type { Assembly } from "../state/assembly.ts";

const exactRounds = 32;

/** An instruction is its row. */
type Growable = number | Leb128Fragment;

/** Returns whether there is a layout. */
export function relax({
  sections,
  instructions,
  lebFragments,
  gaps,
  problems,
}: Assembly): boolean {
  for (let round = 1; ; round++) {
    const unsettled = gaps.layOut(sections.all());
    problems.add(unsettled);
    if (unsettled) return false;

    const evaluator = new Evaluator("laid out");
    const shortBy = (margin: bigint): Growable[] => {
      const found: Growable[] = lebFragments.filter((each) =>
        each.mustGrow(evaluator, margin),
      );
      for (let row = 0; row < instructions.length; row++)
        if (instructions.mustGrow(row, evaluator, margin)) found.push(row);
      return found;
    };

    const short = shortBy(0n);
    const shrunk =
      round < exactRounds
        ? lebFragments.filter((each) => each.shrink(evaluator))
        : [];
    if (short.length === 0 && shrunk.length === 0) return true;

    const close =
      round > exactRounds
        ? shortBy(1n << BigInt(round - exactRounds))
        : undefined;
    for (const each of close ? new Set([...short, ...close]) : short) {
      if (typeof each === "number") instructions.grow(each);
      else each.size++;
    }
  }
}

/**
 * Gives each instruction the shortest form that reaches its target, and
 * each LEB128 number the fewest bytes that hold it.
 *
 * All start as written. Each round lays out the sections and grows those that
 * fall short, which may push others out of range. Nothing ever shrinks, so this
 * ends, and for real code within a few rounds. A chain in which each growth
 * forces just one more could take as many rounds as it has links. So past a
 * point a round also grows what is within a margin of its limit, and the margin
 * doubles until it exceeds any reach: the number of rounds is bounded.
 */

import type { PendingNumber } from "../directives/leb128.ts";
import { Evaluator } from "../expressions/evaluator.ts";
import type { Assembly } from "../state/assembly.ts";

const exactRounds = 32;

/** An instruction is its row. */
type Growable = number | PendingNumber;

export function relax({ sections, instructions, numbers }: Assembly): void {
  instructions.findLabels();

  for (let round = 1; ; round++) {
    for (const section of sections.all()) section.layOut();

    const evaluator = new Evaluator("laid out");
    const shortBy = (margin: bigint): Growable[] => [
      ...instructions.shortBy(margin, evaluator),
      ...numbers.filter(
        (each) => each.canGrow && each.fallsShort(evaluator, margin),
      ),
    ];

    const short = shortBy(0n);
    if (short.length === 0) return;

    const close =
      round > exactRounds ? shortBy(1n << BigInt(round - exactRounds)) : [];
    for (const each of new Set([...short, ...close])) {
      if (typeof each === "number") instructions.grow(each);
      else each.grow();
    }
  }
}

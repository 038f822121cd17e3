import type { BinaryOperator, Expression } from "../statement.ts";

/** GNU as binds the bitwise operators tighter than `+`, unlike C. */
// biome-ignore format: a line per level
const precedence: Readonly<Record<BinaryOperator, number>> = {
  "*": 6, "/": 6, "%": 6, "<<": 6, ">>": 6,
  "|": 5, "&": 5, "^": 5, "!": 5,
  "+": 4, "-": 4,
  "==": 3, "!=": 3, "<": 3, "<=": 3, ">": 3, ">=": 3,
  "&&": 2,
  "||": 1,
};

/** An operator and the term to its right. */
export interface Link {
  readonly operator: BinaryOperator;
  readonly term: Expression;
}

/** Builds the tree of `first`, followed by `links`, by precedence climbing. */
export function associate(
  first: Expression,
  links: readonly Link[],
): Expression {
  let next = 0;

  function climb(term: Expression, floor: number): Expression {
    let left = term;
    for (let link = links[next]; link; link = links[next]) {
      const { operator } = link;
      if (precedence[operator] <= floor) break;

      next++;
      const right = climb(link.term, precedence[operator]);
      const { start } = left;
      left = { kind: "binary", operator, left, right, start, end: right.end };
    }
    return left;
  }

  return climb(first, 0);
}

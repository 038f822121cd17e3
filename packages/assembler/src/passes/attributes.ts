import { type Evaluator, isProblem } from "../expressions/evaluator.ts";
import type { SourceSymbol } from "../expressions/symbols.ts";
import type { Assembly } from "../state/assembly.ts";

interface Link {
  readonly alias: SourceSymbol;
  readonly target: SourceSymbol;
  readonly addend: bigint;
}

/**
 * After `.set alias, target`, the alias has the type and the size of its target, unless it is
 * given its own. `target + 4` passes on the type alone, as the size would reach past the end.
 */
export function inheritAttributes(
  { equated }: Assembly,
  evaluator: Evaluator,
): void {
  for (const first of equated.keys()) {
    // A target may be an alias too. Each is followed once, and then leaves the map.
    const chain: Link[] = [];
    for (let alias = first; ; ) {
      const term = equated.get(alias);
      equated.delete(alias);
      const value = term && evaluator.evaluate(term);
      if (!value || isProblem(value) || !value.plus?.place || value.minus)
        break;

      const target = value.plus.symbol;
      chain.push({ alias, target, addend: value.addend });
      alias = target;
    }

    for (const { alias, target, addend } of chain.reverse()) {
      alias.type ??= target.type;
      if (addend === 0n) alias.size ??= target.size;
    }
  }
}

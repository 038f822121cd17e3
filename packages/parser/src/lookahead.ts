/**
 * Chooses among alternatives by a table of their first tokens. Once any of them
 * has a gate, Chevrotain's own way asks every gate and tries every token in
 * turn. This asks only the gates of those that the next token can start.
 */
import {
  getLookaheadPaths,
  type ILookaheadStrategy,
  type IOrAlt,
  type IToken,
  LLkLookaheadStrategy,
} from "chevrotain";

type Options = Parameters<
  ILookaheadStrategy["buildLookaheadForAlternation"]
>[0];

interface Reader {
  LA_FAST(distance: number): IToken;
}

export class FirstTokenLookahead extends LLkLookaheadStrategy {
  constructor() {
    super({ maxLookahead: 1 });
  }

  override buildLookaheadForAlternation(
    options: Options,
  ): (alternatives?: IOrAlt<unknown>[]) => number | undefined {
    const byToken = alternativesByToken(options);

    return function (this: Reader, alternatives) {
      const indices = byToken[this.LA_FAST(1).tokenTypeIdx];
      if (!indices) return undefined;

      for (let at = 0; at < indices.length; at++) {
        const index = indices[at] as number;
        const gate = alternatives?.[index]?.GATE;
        if (!gate || gate()) return index;
      }
      return undefined;
    };
  }
}

function alternativesByToken({
  rule,
  prodOccurrence: occurrence,
}: Options): (number[] | undefined)[] {
  const prodType = "Alternation";
  const paths = getLookaheadPaths({
    rule,
    occurrence,
    prodType,
    maxLookahead: 1,
  });

  const table: (number[] | undefined)[] = [];
  paths.forEach((firsts, index) => {
    for (const { tokenTypeIdx = 0, categoryMatches = [] } of firsts.flat()) {
      for (const type of [tokenTypeIdx, ...categoryMatches])
        table[type] = [...(table[type] ?? []), index];
    }
  });
  return table;
}

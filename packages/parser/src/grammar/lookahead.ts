/**
 * LL(1) lookahead, with lazy tables from the next token to the alternatives that it can start.
 *
 * Chevrotain's own strategy works out every decision before the first line is read,
 * and once an alternative has a gate, asks all the gates and tries all the tokens
 * in turn. Here a table is made when it is first needed, and only the gates of
 * the alternatives that the next token can start are asked.
 */
import {
  getLookaheadPaths,
  type ILookaheadStrategy,
  type IOrAlt,
  type IToken,
  LLkLookaheadStrategy,
  type LookaheadProductionType,
  type LookaheadSequence,
  type Rule,
} from "chevrotain";

type Strategy = ILookaheadStrategy;
type Alternation = Parameters<Strategy["buildLookaheadForAlternation"]>[0];
type Optional = Parameters<Strategy["buildLookaheadForOptional"]>[0];

interface Reader {
  LA_FAST(distance: number): IToken;
}

/** By the index of a token's type, the ways that it can start. */
type Table = (number[] | undefined)[];

export class FirstTokenLookahead extends LLkLookaheadStrategy {
  constructor() {
    super({ maxLookahead: 1 });
  }

  override buildLookaheadForAlternation({
    rule,
    prodOccurrence,
  }: Alternation): (alternatives?: IOrAlt<unknown>[]) => number | undefined {
    let table: Table | undefined;

    return function (this: Reader, alternatives) {
      table ??= tableOf(waysOf(rule, "Alternation", prodOccurrence));
      const indices = table[this.LA_FAST(1).tokenTypeIdx];
      if (!indices) return undefined;

      for (let at = 0; at < indices.length; at++) {
        const index = indices[at] as number;
        const gate = alternatives?.[index]?.GATE;
        if (!gate || gate()) return index;
      }
      return undefined;
    };
  }

  override buildLookaheadForOptional({
    rule,
    prodType,
    prodOccurrence,
  }: Optional): () => boolean {
    let table: Table | undefined;

    // The first way leads into the optional part, and the second past it.
    return function (this: Reader) {
      table ??= tableOf(waysOf(rule, prodType, prodOccurrence).slice(0, 1));
      return table[this.LA_FAST(1).tokenTypeIdx] !== undefined;
    };
  }
}

function waysOf(
  rule: Rule,
  prodType: LookaheadProductionType,
  occurrence: number,
): LookaheadSequence[] {
  return getLookaheadPaths({ rule, occurrence, prodType, maxLookahead: 1 });
}

function tableOf(ways: readonly LookaheadSequence[]): Table {
  const table: Table = [];
  ways.forEach((firsts, index) => {
    for (const { tokenTypeIdx = 0, categoryMatches = [] } of firsts.flat()) {
      for (const type of [tokenTypeIdx, ...categoryMatches])
        table[type] = [...(table[type] ?? []), index];
    }
  });
  return table;
}

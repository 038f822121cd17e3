/**
 * Among an instruction's operands, `<` is either a comparison or the start of
 * `<LB0:64, VS8>` or `T<4KB>`. The tokens that follow it tell which.
 */
import { EOF, type IToken } from "chevrotain";
import * as t from "../lexer/tokens.ts";

/** The token so many places ahead. The next one is 1. */
export type Lookahead = (distance: number) => IToken;

/** Whether the next token is a `<` that a label follows, or that a `>` closes. */
export function opensList(ahead: Lookahead): boolean {
  if (ahead(1).tokenType !== t.Less) return false;
  if (ahead(3).tokenType === t.Colon) return true;

  let depth = 0;
  for (let distance = 2; ; distance++) {
    const { tokenType } = ahead(distance);
    if (tokenType === t.End || tokenType === EOF) return false;
    if (tokenType === t.LeftParenthesis) depth++;
    if (tokenType === t.RightParenthesis) depth--;
    if (depth > 0) continue;

    // Lists do not nest, so no token is looked at for more than one `<`.
    if (tokenType === t.Less) return false;
    if (tokenType === t.Greater) return true;
  }
}

/** Whether the next name has a size. Before the arrow, `body <VS8>` is a name and a list. */
export function hasSize(ahead: Lookahead, isAfterArrow: boolean): boolean {
  if (ahead(1).tokenType === t.Percent)
    return isAfterArrow && ahead(3).tokenType === t.Less;
  if (ahead(2).tokenType !== t.Less) return false;
  return (
    isAfterArrow ||
    (ahead(2).startOffset === ahead(1).startOffset + ahead(1).image.length &&
      ahead(3).tokenType === t.Numeral &&
      ahead(4).tokenType === t.Greater)
  );
}

/** LEB128 numbers: seven bits a byte, the lowest first. The top bit of a byte says that more follow. */

import {
  constantOf,
  type Evaluator,
  isProblem,
  undefinedIn,
} from "../expressions/evaluator.ts";
import type { Term } from "../expressions/terms.ts";
import { offsetOf, type SectionPlace } from "../sections/builder.ts";
import type { Fixup } from "./relocations.ts";

export type Sign = "signed" | "unsigned";

const maxSize = 10;
/** A number may shrink only this often, as with alignment after it each of two sizes can call for the other. */
const maxShrinks = 4;

/** Padded to `size` bytes, if it needs fewer. */
export function encodeLeb128(value: bigint, sign: Sign, size = 1): Uint8Array {
  const fit = sign === "signed" ? BigInt.asIntN : BigInt.asUintN;
  let rest = fit(64, value);

  const bytes: number[] = [];
  for (; fit(7, rest) !== rest || bytes.length + 1 < size; rest >>= 7n)
    bytes.push(Number(rest & 0x7fn) | 0x80);
  return Uint8Array.of(...bytes, Number(rest & 0x7fn));
}

/** A number that depends on the layout, which in turn depends on its size. Relaxation grows it. */
export class Leb128Fragment {
  size = 1;
  #shrinks = 0;
  readonly #term: Term;
  readonly #sign: Sign;

  constructor(term: Term, sign: Sign) {
    this.#term = term;
    this.#sign = sign;
  }

  /** Whether the value, or one that is `margin` further from zero, needs more bytes. */
  mustGrow(evaluator: Evaluator, margin: bigint): boolean {
    const value = constantOf(evaluator.evaluate(this.#term));
    if (value === undefined || this.size === maxSize) return false;

    const further = value + (value < 0n ? -margin : margin);
    return encodeLeb128(further, this.#sign).length > this.size;
  }

  /** Drops the bytes that an earlier layout needed and this one does not. Tells whether there were any. */
  shrink(evaluator: Evaluator): boolean {
    if (this.size === 1 || this.#shrinks === maxShrinks) return false;

    const value = constantOf(evaluator.evaluate(this.#term)) ?? 0n;
    const { length } = encodeLeb128(value, this.#sign);
    if (length >= this.size) return false;

    this.size = length;
    this.#shrinks++;
    return true;
  }

  fixupAt(place: SectionPlace): Fixup {
    return (evaluator) => {
      const result = evaluator.evaluate(this.#term);
      if (isProblem(result)) return result;

      const value = constantOf(result);
      if (value === undefined) {
        return {
          code: "expression",
          message:
            "a LEB128 number must be a constant, such as the distance between two labels of one section",
          span: this.#term,
          undefinedSymbol: undefinedIn(result),
        };
      }

      const bytes = encodeLeb128(value, this.#sign, this.size);
      place.section.contents.set(bytes, offsetOf(place));
      return undefined;
    };
  }
}

/** LEB128 numbers: seven bits a byte, the lowest first. The top bit of a byte says that more follow. */
import {
  constantOf,
  type Evaluator,
  isProblem,
  undefinedIn,
} from "../expressions/evaluator.ts";
import type { Term } from "../expressions/terms.ts";
import type { Output } from "../fixups/output.ts";
import type { Problem } from "../problems.ts";
import {
  offsetOf,
  type Place,
  type Stretch,
} from "../sections/section-builder.ts";
import type { Directive } from "./call.ts";
import { emit, requireBytes } from "./data.ts";

type Sign = "signed" | "unsigned";

const maxSize = 10;

export function leb128(sign: Sign): Directive {
  return (call, assembly) => {
    while (call.hasMore) {
      const term = assembly.bind(call.expression("a number"));
      const value = constantOf(assembly.evaluate(term));
      if (value !== undefined) {
        emit(call, assembly, encode(value, sign));
        continue;
      }

      requireBytes(assembly, term);
      assembly.begin("data", 1, call.statement);
      const number = new PendingNumber(assembly.section.here(), term, sign);
      assembly.section.addStretch(number, true);
      assembly.numbers.push(number);
    }
  };
}

/** Takes more bytes than it needs, if `size` asks for them. */
function encode(value: bigint, sign: Sign, size = 1): Uint8Array {
  const fit = sign === "signed" ? BigInt.asIntN : BigInt.asUintN;
  let rest = fit(64, value);

  const bytes: number[] = [];
  for (; fit(7, rest) !== rest || bytes.length + 1 < size; rest >>= 7n)
    bytes.push(Number(rest & 0x7fn) | 0x80);
  return Uint8Array.of(...bytes, Number(rest & 0x7fn));
}

/** One that waits for the layout, which its own length is a part of. */
export class PendingNumber implements Stretch {
  readonly #place: Place;
  readonly #term: Term;
  readonly #sign: Sign;
  #size = 1;

  constructor(place: Place, term: Term, sign: Sign) {
    this.#place = place;
    this.#term = term;
    this.#sign = sign;
  }

  sizeAt(): number {
    return this.#size;
  }

  get canGrow(): boolean {
    return this.#size < maxSize;
  }

  grow(): void {
    this.#size++;
  }

  /** Whether the value, or one that is `margin` further from zero, needs more bytes. */
  fallsShort(evaluator: Evaluator, margin: bigint): boolean {
    const value = constantOf(evaluator.evaluate(this.#term));
    if (value === undefined) return false;

    const further = value + (value < 0n ? -margin : margin);
    return encode(further, this.#sign).length > this.#size;
  }

  finish(evaluator: Evaluator, output: Output): Problem | undefined {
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

    const bytes = encode(value, this.#sign, this.#size);
    output.bytesOf(this.#place.section).set(bytes, offsetOf(this.#place));
    return undefined;
  }
}

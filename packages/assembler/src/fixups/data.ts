/** Integers in data, and the relocations for those that are addresses. */
import type { Span } from "@linx/diagnostics";
import {
  type Evaluator,
  isProblem,
  type Value,
} from "../expressions/evaluator.ts";
import type { Term } from "../expressions/terms.ts";
import type { Problem } from "../problems.ts";
import { offsetOf, type Place } from "../sections/section-builder.ts";
import type { Output } from "./output.ts";

/** An integer whose value was not known where it was written. */
export interface Datum {
  readonly place: Place;
  readonly size: number;
  readonly term: Term;
}

/** A value fits if it does as a signed or as an unsigned number. */
export function misfit(
  value: bigint,
  size: number,
  span: Span,
): Problem | undefined {
  const bits = 8 * size;
  const fitted =
    value < 0n ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
  if (fitted === value) return undefined;

  const half = 1n << BigInt(bits - 1);
  const message = `${value} does not fit in ${bits} bits, which hold ${-half} to ${2n * half - 1n}`;
  return { code: "range", message, span };
}

const eightBytes = new DataView(new ArrayBuffer(8));

/** Of up to eight bytes. */
export function storeInteger(
  bytes: Uint8Array,
  offset: number,
  size: number,
  value: bigint,
): void {
  eightBytes.setBigUint64(0, value, true);
  for (let index = 0; index < size; index++)
    bytes[offset + index] = eightBytes.getUint8(index);
}

export function finishDatum(
  datum: Datum,
  evaluator: Evaluator,
  output: Output,
): Problem | undefined {
  const { place, size, term } = datum;
  const value = evaluator.evaluate(term);
  if (isProblem(value)) return value;

  if (value.modifier) {
    const message = `\`${value.modifier}\` cannot be used in data`;
    return { code: "expression", message, span: term };
  }
  if (value.plus || value.minus) return relocate(datum, value, output);

  storeInteger(
    output.bytesOf(place.section),
    offsetOf(place),
    size,
    value.addend,
  );
  return misfit(value.addend, size, term);
}

function relocate(
  { place, size, term }: Datum,
  { plus, minus, addend }: Value,
  output: Output,
): Problem | undefined {
  const refuse = (message: string): Problem => ({
    code: "expression",
    message,
    span: term,
  });

  if (!minus) {
    if (size < 4) return refuse("an address needs 4 or 8 bytes");
    output.refer(
      place,
      size === 4 ? "data32" : "data64",
      { plus, addend },
      term,
    );
    return undefined;
  }

  if (minus.place?.section !== place.section) {
    return refuse(
      `cannot subtract \`${minus.symbol.name}\`, which is not a label of this section`,
    );
  }
  if (size !== 4)
    return refuse("a distance to another section needs exactly 4 bytes");

  // The relocation subtracts the datum's own address, not the label's.
  const correction = BigInt(offsetOf(place) - offsetOf(minus.place));
  output.refer(
    place,
    "distance32",
    { plus, addend: addend + correction },
    term,
  );
  return undefined;
}

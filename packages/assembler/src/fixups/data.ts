/** Integers in data, and the relocations for those that are addresses. */

import type { Span } from "@linx/diagnostics";
import { isProblem } from "../expressions/evaluator.ts";
import type { Term } from "../expressions/terms.ts";
import type { Problem } from "../problems.ts";
import { offsetOf, type SectionPlace } from "../sections/builder.ts";
import type { Fixup } from "./relocations.ts";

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

/** For an integer whose value is not known until layout. */
export function dataFixup(
  place: SectionPlace,
  size: number,
  term: Term,
): Fixup {
  return (evaluator, relocations) => {
    const value = evaluator.evaluate(term);
    if (isProblem(value)) return value;

    const { plus, minus, modifier, addend } = value;
    const refuse = (message: string): Problem => ({
      code: "expression",
      message,
      span: term,
    });
    if (modifier) return refuse(`\`${modifier}\` cannot be used in data`);

    if (!plus && !minus) {
      storeInteger(place.section.contents, offsetOf(place), size, addend);
      return misfit(addend, size, term);
    }

    if (!minus) {
      if (size < 4) return refuse("an address needs 4 or 8 bytes");
      relocations.add(place, size === 4 ? "data32" : "data64", value, term);
      return undefined;
    }

    if (minus.place?.section !== place.section)
      return refuse(
        `cannot subtract \`${minus.symbol.name}\`, which is not a label of this section`,
      );
    if (size !== 4)
      return refuse("a distance to another section needs exactly 4 bytes");

    // The relocation subtracts the fixup's own address, not the label's.
    const correction = BigInt(offsetOf(place) - offsetOf(minus.place));
    const corrected = { plus, addend: addend + correction };
    relocations.add(place, "distance32", corrected, term);
    return undefined;
  };
}

/** A field is a list of bit positions, lowest first, which wraps round at the source's width. */
import { times } from "../../scalar/random.ts";
import {
  bitsOf,
  edgesOf,
  extend,
  lanewise,
  maskOf,
  product,
  someShapes,
  widths,
} from "./operands.ts";

const bitAt = (value, position) => ((value >> BigInt(position)) & 1n) === 1n;
const bitsIn = (value, field) => field.map((at) => bitAt(value, at));
const cover = (field) =>
  field.reduce((all, at) => all | (1n << BigInt(at)), 0n);
const zerosBeforeOne = (bits) => [...bits, true].indexOf(true);

const operations = {
  bxu: (value, field) => maskOf(bitsIn(value, field)),
  bxs: (value, field) =>
    BigInt.asIntN(field.length, maskOf(bitsIn(value, field))),
  bic: (value, field) => value & ~cover(field),
  bis: (value, field) => value | cover(field),
  ctz: (value, field) => zerosBeforeOne(bitsIn(value, field)),
  clz: (value, field) => zerosBeforeOne(bitsIn(value, field).reverse()),
  bcnt: (value, field) => bitsIn(value, field).filter(Boolean).length,
};

function casesOf(random, type) {
  const singleBits = times(4, () =>
    extend(type, 1n << BigInt(random.below(bitsOf(type)))),
  );
  return product([...edgesOf(random, type), ...singleBits]);
}

/** The whole source, a rotation of it, its top bit, a field that wraps, and any field. */
function fieldsOf(random, bits) {
  return [
    [0, bits],
    [1 + random.below(bits - 1), bits],
    [bits - 1, 1],
    [bits - 2, 5],
    [random.below(bits), 1 + random.below(bits)],
  ];
}

export function* bitFields(random) {
  for (const [name, operate] of Object.entries(operations)) {
    const variants = someShapes.map(([type, to], at) => {
      const bits = bitsOf(type);
      const [start, length] = fieldsOf(random, bits)[at % 5];
      const field = times(length, (index) => (start + index) % bits);
      return {
        types: [type],
        after: `, ${start}, ${length}`,
        to,
        cases: casesOf(random, type),
        model: (value) => operate(value, field),
      };
    });
    yield* lanewise(random, name, variants);
  }

  const sizes = [1, 2, 4, 8, 16, 32, 64];
  const reversals = product(["uh", "sh", "sw", "ud"], sizes, sizes)
    .filter(([type, group, unit]) => unit < group && group <= bitsOf(type))
    .map(([type, group, unit]) => ({
      types: [type],
      after: `, ${group}, ${unit}`,
      to: random.pick([bitsOf(type), 64, random.pick(widths)]),
      cases: casesOf(random, type),
      // Mirroring the units of a group inverts the bits of a position that number them.
      model: (value) =>
        maskOf(times(bitsOf(type), (at) => bitAt(value, at ^ (group - unit)))),
    }));
  yield* lanewise(random, "rev", reversals);
}

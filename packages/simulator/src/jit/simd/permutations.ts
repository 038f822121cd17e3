/** Moves lanes between chunks, in an order that is known when translating. */
import { decode } from "./encodings.ts";
import { Floats } from "./floats.ts";
import { both, chunk, shuffle, type Vector } from "./graph.ts";
import { constantLanes, type Lanes, valuesOf, within } from "./integers.ts";

/** The lanes of `chunks` that have these four numbers. One that is beyond them all is zero. */
export function permuteLanes(
  chunks: readonly Lanes[],
  numbers: readonly number[],
): Lanes {
  const zero = constantLanes(0n);
  const sources = numbers.map(
    (number) => chunks[Math.floor(number / chunk)] ?? zero,
  );
  const indexes = numbers.map((number) => number % chunk);
  const [first] = sources as [Lanes];
  if (sources.every((each, at) => each === first && indexes[at] === at))
    return first;

  const pickWords = (vectorOf: (lanes: Lanes) => Vector): Vector => {
    const vectors = new Map(sources.map((each) => [each, vectorOf(each)]));
    return pick(
      sources.map((each) => vectors.get(each) as Vector),
      indexes,
    );
  };
  const wide = both((half) => {
    const [a, b] = both((at) => {
      const index = indexes[2 * half + at] as number;
      const vector = sources[2 * half + at]?.wide[index >> 1] as Vector;
      return { vector, index: index & 1 };
    });
    return shuffle(8, [a.index, 2 + b.index], a.vector, b.vector);
  });
  const low = pickWords((lanes) => lanes.low);
  const lanes = within({ low, wide }, sources.flatMap(valuesOf));

  // A chain of floating-point operations need not encode what it only moves.
  const type = first.float?.type;
  if (!type || type === "fp64") return lanes;
  const singles = pickWords((each) => decode(type, each).low);
  return { ...lanes, float: { type, numbers: new Floats("fp32", [singles]) } };
}

/** A word of each vector. One shuffle takes two different vectors. */
function pick(vectors: readonly Vector[], indexes: readonly number[]): Vector {
  const [a, b = a, ...others] = [...new Set(vectors)] as [Vector, ...Vector[]];
  if (others.length === 0) {
    const places = indexes.map(
      (index, at) => index + (vectors[at] === a ? 0 : chunk),
    );
    return shuffle(4, places, a, b);
  }

  const halves = both((half) =>
    pick(
      vectors.slice(2 * half, 2 * half + 2),
      indexes.slice(2 * half, 2 * half + 2),
    ),
  );
  return shuffle(8, [0, 2], ...halves);
}

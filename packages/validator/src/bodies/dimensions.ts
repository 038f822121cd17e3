/** A header that sets one dimension where its body counts along another. */
import {
  type Block,
  type Body,
  descriptorsOf,
  type Finding,
} from "@linx/blocks";

/**
 * A body that serves several headers may read a counter that this one leaves at zero, and a header
 * may repeat a body that reads no counter. Only the two together are a sign of a slip.
 */
export function checkDimensions(block: Block, body: Body): Finding[] {
  const descriptors = descriptorsOf(block, "dimension");
  const readers = new Map<number, number>();
  for (const [address, { sources }] of body.steps) {
    for (const source of sources)
      if (source.file === "counter" && !readers.has(source.dimension))
        readers.set(source.dimension, address);
  }

  const unset = [...readers].find(([read]) =>
    descriptors.every(({ dimension }) => dimension !== read),
  );
  const wasted = descriptors.find(
    ({ dimension, register, offset }, at) =>
      descriptors.findIndex((each) => each.dimension === dimension) < at ||
      (!readers.has(dimension) && (register !== 0 || offset > 1)),
  );
  if (!unset || !wasted) return [];

  const [counter, reader] = unset;
  const why = readers.has(wasted.dimension)
    ? " twice"
    : ", whose counter the body does not read";
  return [
    {
      code: "unset-dimension",
      message: `the body reads lc${counter}, but the header sets no lb${counter}, and sets lb${wasted.dimension}${why}`,
      marks: [
        [wasted.instruction.address],
        [reader, `lc${counter} is always 0 here`],
      ],
      help: `set lb${counter}, to 1 if that is meant`,
      isAdvice: true,
    },
  ];
}

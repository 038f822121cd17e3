/** What holds of B.DIM, B.IOR and B.IOT in a header of any kind. */
import {
  type Block,
  type Described,
  descriptorsOf,
  type Finding,
  type Mark,
} from "@linx/blocks";
import { boundLimits, ggpr, ggprNames, type Side } from "@linx/isa";

/** The immediate of B.DIM is wider than a bound. */
export function checkBounds(block: Block): Finding[] {
  return descriptorsOf(block, "dimension")
    .filter(({ register }) => register === ggpr.zero)
    .flatMap((descriptor) => checkBound(descriptor, BigInt(descriptor.offset)));
}

/** B17. */
export function checkBound(
  { dimension, instruction }: Described<"dimension">,
  value: bigint,
): Finding[] {
  const { largest } = boundLimits;
  const kept = value & BigInt(largest);
  if (kept === value) return [];
  return [
    {
      code: "B17",
      message: `lb${dimension} keeps 16 bits, so this bound is ${kept} and not ${value}`,
      marks: [[instruction.address]],
      help:
        value < 0n
          ? "a bound cannot be negative"
          : `a bound is at most ${largest}: spread the iterations over two dimensions`,
      isAdvice: true,
    },
  ];
}

/** A register or tile that a descriptor binds, and where it does so. */
export interface Actual<Item> {
  readonly item: Item;
  readonly address: number;
  readonly side: Side;
}

export function actualsOf<Source extends Described, Item>(
  descriptors: readonly Source[],
  side: Side,
  itemsOf: (descriptor: Source) => readonly Item[],
): Actual<Item>[] {
  return descriptors.flatMap((descriptor) =>
    itemsOf(descriptor).map((item) => ({
      item,
      address: descriptor.instruction.address,
      side,
    })),
  );
}

/** The first of `later` that is also in `earlier`, other than as itself. */
export function firstRepeat(
  later: readonly Actual<number>[],
  earlier: readonly Actual<number>[],
): { readonly name: string; readonly marks: Finding["marks"] } | undefined {
  for (const second of later) {
    const first = earlier.find(({ item }) => item === second.item);
    if (!first || first === second) continue;

    const other: Mark[] =
      first.address === second.address
        ? []
        : [[first.address, "also named here", first.side]];
    return {
      name: `${ggprNames[second.item]}`,
      marks: [[second.address, undefined, second.side], ...other],
    };
  }
  return undefined;
}

export function repeatedInput(block: Block): Finding | undefined {
  const inputs = actualsOf(
    descriptorsOf(block, "registers"),
    "inputs",
    ({ inputs }) => inputs,
  );
  const twice = firstRepeat(inputs, inputs);
  return (
    twice && {
      code: "A10.1",
      message: `${twice.name} is an input twice`,
      marks: twice.marks,
      help: "name it once, or pass a copy",
    }
  );
}

export function checkLast(block: Block): Finding | undefined {
  const descriptors = descriptorsOf(block, "tiles");
  const wrong = descriptors.find(
    (descriptor) => descriptor.last !== (descriptor === descriptors.at(-1)),
  );
  return (
    wrong && {
      code: "descriptor",
      message: wrong.last
        ? "this B.IOT says `last`, and another follows"
        : "the last B.IOT does not say `last`",
      marks: [[wrong.instruction.address]],
      help: "write `last` on the header's final B.IOT, and on no other",
    }
  );
}

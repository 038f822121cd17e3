/** A function of few bits has few results, so none need be worked out twice. */
import { allTypes, type NumberType } from "@linx/isa";

/** `work` must read its value as a number of this type, and ignore the bits above. */
export function remembering(
  type: NumberType,
  work: (value: bigint) => bigint,
): (value: bigint) => bigint {
  const { bits = 64 } =
    typeof type === "object"
      ? type
      : (allTypes.find(({ number }) => number === type) ?? {});
  if (bits > 16) return work;

  const results = new Map<number, bigint>();
  return (value) => {
    const key = Number(BigInt.asUintN(bits, value));
    const known = results.get(key);
    if (known !== undefined) return known;

    const result = work(value);
    results.set(key, result);
    return result;
  };
}

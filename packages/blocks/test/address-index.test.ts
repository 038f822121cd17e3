import fc from "fast-check";
import { expect, it } from "vitest";
import { AddressIndex } from "../src/recovery/address-index.ts";

/** Close together, or in sections far apart. */
const address = fc
  .tuple(fc.constantFrom(0, 0x10000, 2 ** 32, 2 ** 52), fc.nat(200))
  .map(([section, offset]) => section + offset);

it("finds the last address at or before another, however they are spread", () => {
  const property = fc.property(fc.array(address), address, (some, other) => {
    const sorted = Float64Array.from(some).sort();
    const index = new AddressIndex(sorted);

    for (const wanted of [other, -other, ...some]) {
      expect(index.lastAtOrBefore(wanted)).toBe(
        sorted.findLastIndex((each) => each <= wanted),
      );
    }
  });
  fc.assert(property, { seed: 56, numRuns: 300 });
});

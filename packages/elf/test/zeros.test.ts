import fc from "fast-check";
import { expect, test } from "vitest";
import { copyOverZeros } from "../src/format/zeros.ts";

test("copying over zeros gives what `set` gives", () => {
  const nearEdge = fc
    .tuple(fc.integer({ min: 1, max: 3 }), fc.integer({ min: -4, max: 4 }))
    .map(([stretches, more]) => stretches * 2 ** 16 + more);
  const agrees = fc.property(
    nearEdge,
    fc.array(nearEdge, { maxLength: 2 }),
    fc.nat(7),
    (length, marks, offset) => {
      const source = new Uint8Array(length + 1).subarray(1);
      for (const at of marks) source[at] = 0x80;
      const [actual, expected] = [0, 1].map(() =>
        Buffer.alloc(offset + length),
      );

      copyOverZeros(actual, source, offset);
      expected.set(source, offset);
      expect(actual.equals(expected)).toBe(true);
    },
  );
  fc.assert(agrees, { seed: 1 });
});

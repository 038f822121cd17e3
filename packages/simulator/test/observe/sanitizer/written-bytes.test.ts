import { seedsFor } from "@linx/test-support/sizes";
import { expect, it } from "vitest";
import { WrittenBytes } from "../../../src/observe/sanitizer/written-bytes.ts";
import { Random } from "../../scalar/random.ts";

it.each(seedsFor(10, 200))(
  "agrees with a flag for each byte, through rollbacks, in random run %i",
  (seed) => {
    const random = new Random(seed);
    const size = random.pick([33, 200, 9000]);
    const written = new WrittenBytes(size);
    const flags = new Uint8Array(size);
    const anyRange = () => {
      const start = random.below(size);
      const length = 1 + random.below(random.pick([4, 70, size >> 2]));
      return [start, Math.min(start + length, size)];
    };

    for (let round = 0; round < 60; round++) {
      const before = flags.slice();
      written.begin();
      for (let count = 0; count < 3; count++) {
        const range = random.oneIn(20) ? [0, random.below(size)] : anyRange();
        written.add(...range);
        flags.fill(1, ...range);

        const [start, end] = anyRange();
        const missing = flags.subarray(0, end).indexOf(0, start);
        expect(Math.min(written.firstMissing(start, end), end)).toBe(
          missing < 0 ? end : missing,
        );
        expect(written.isFull).toBe(!flags.includes(0));
      }
      if (random.oneIn(3)) {
        written.commit();
      } else {
        written.rollBack();
        flags.set(before);
      }
    }
  },
);

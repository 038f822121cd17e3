/** Seeded choices, with addresses that a test program may use. */
import { Random as Choices } from "@linx/test-support/random";

export { edges, times } from "@linx/test-support/random";

/** Memory that no test program's image or stack reaches. */
export const arena = { start: 0x4900_0000, size: 0x10_0000 };

export class Random extends Choices {
  /** A multiple of `alignment`, in the arena. */
  address(alignment = 1) {
    const address = arena.start + this.below(arena.size);
    return BigInt(address - (address % alignment));
  }
}

/** A summary keeps intervals and cells. Here it must find what a comparison of every two accesses finds. */
import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { expect, it } from "vitest";
import {
  AccessSummary,
  modeBits,
} from "../../../src/observe/sanitizer/access-summary.ts";

/** Around the end of a page, and often in step with each other. */
const spans = fc.array(
  fc
    .record({
      size: fc.constantFrom(1, 2, 4, 4, 4, 4, 8),
      gap: fc.constantFrom(0, 0, 0, 4, 4, 4, 1, 200),
      count: fc.constantFrom(1, 1, 2, 5, 16, 1100),
      iteration: fc.nat(40),
      slip: fc.constantFrom(0, 0, 0, 0, 0, 1, 4, -8, 200, 4096),
      kind: fc.constantFrom("load", "load", "load", "atomic", "store"),
    })
    .map((span) => ({
      ...span,
      stride: span.size + span.gap,
      start: 4032 + span.iteration * (span.size + span.gap) + span.slip,
    })),
  { maxLength: 14, size: "max" },
);

/** The index of the first span that conflicts with an earlier one, or -1. */
function firstConflict(drawn) {
  const byByte = new Map();
  return drawn.findIndex(({ start, size, stride, count, iteration, kind }) => {
    for (let at = 0; at < size * count; at++) {
      const own = iteration + Math.floor(at / size);
      const byte = start + (own - iteration) * stride + (at % size);
      const earlier = byByte.get(byte) ?? [];
      const conflicts = (other) =>
        other.own !== own && (other.kind !== kind || kind === "store");
      if (earlier.some(conflicts)) return true;
      byByte.set(byte, [...earlier, { own, kind }]);
    }
    return false;
  });
}

const summary = new AccessSummary(0x100000);

function firstGuardFailure(drawn, cellBits) {
  summary.forget(cellBits);
  return drawn.findIndex(
    ({ start, size, stride, count, iteration, kind }) =>
      !summary.add(start, size, stride, count, iteration, modeBits[kind]),
  );
}

it("fails at the first conflict in cells of a byte, and no later in wider ones", () => {
  fc.assert(
    fc.property(spans, fc.integer({ min: 1, max: 3 }), (drawn, cellBits) => {
      const expected = firstConflict(drawn);

      expect(firstGuardFailure(drawn, 0)).toBe(expected);
      if (expected >= 0)
        expect(
          firstGuardFailure(drawn.slice(0, expected + 1), cellBits),
        ).not.toBe(-1);
    }),
    { seed: 1, numRuns: caseCount(60, 400) },
  );
});

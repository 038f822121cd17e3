import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { dialects, resultOf, runCalls } from "./programs.ts";

const mebibyte = 2 ** 20;

const step = fc.record({
  action: fc.constantFrom("malloc", "calloc", "realloc", "free"),
  slot: fc.nat(11),
  size: fc.oneof(
    { arbitrary: fc.integer({ min: 1, max: 200 }), weight: 12 },
    fc.integer({ min: 1, max: 70_000 }),
  ),
});

/**
 * Turns steps into calls. Each block is filled with a byte of its own, and a probe
 * looks for any other byte in it, so blocks that overlap or lose their contents show.
 */
function plan(steps) {
  const calls = [];
  const blocks = [];
  const probes = [];
  const live = new Map();
  const call = (...parts) => calls.push(parts) - 1;

  // Bytes are all equal if the first is right and each matches the next.
  const probe = (index, size, fill) => {
    const pointer = resultOf(index);
    probes.push({
      index,
      first: call("memchr", pointer, fill, 1),
      rest: call("memcmp", pointer, resultOf(call("after", pointer)), size - 1),
    });
  };

  for (const [at, { action, slot, size }] of steps.entries()) {
    const old = live.get(slot);
    const oldPointer = old ? resultOf(old.index) : 0;
    if (old) probe(old.index, old.size, old.fill);
    if (action !== "realloc") call("free", oldPointer);
    live.delete(slot);
    if (action === "free") continue;

    const parameters = {
      malloc: [size],
      calloc: [size, 1],
      realloc: [oldPointer, size],
    };
    const index = call(action, ...parameters[action]);
    if (action === "calloc") probe(index, size, 0);
    if (action === "realloc" && old)
      probe(index, Math.min(size, old.size), old.fill);

    const fill = at + 1;
    call("memset", resultOf(index), fill, size);
    live.set(slot, { index, size, fill });
    blocks.push(index);
  }

  for (const { index, size, fill } of live.values()) {
    probe(index, size, fill);
    call("free", resultOf(index));
  }
  return { calls, blocks, probes };
}

describe.each(dialects)("in the %s dialect", (dialect) => {
  it("keeps blocks aligned and apart, and joins them all again", () => {
    const steps = fc.array(step, { minLength: 100, maxLength: 100 });

    for (const sample of fc.sample(steps, {
      seed: 1,
      numRuns: caseCount(1, 4),
    })) {
      const { calls, blocks, probes } = plan(sample);
      const { results } = runCalls(dialect, [
        ...calls,
        ["malloc", 100 * mebibyte],
      ]);

      for (const index of blocks) expect(results[index] % 16n).toBe(0n);
      for (const { index, first, rest } of probes) {
        expect([results[first], results[rest]]).toEqual([results[index], 0n]);
      }
      expect(results.at(-1)).toBe(results[blocks[0]]);
    }
  });

  it("gives a null pointer for too much, and carries on", () => {
    const refused = [
      ["malloc", 300 * mebibyte],
      ["malloc", 2n ** 62n - 1n],
      ["malloc", -1],
      ["malloc", -16],
      ["calloc", 2 ** 32, 2 ** 32],
      ["calloc", 2n ** 63n + 1n, 2],
      ["calloc", 300, mebibyte],
      ["realloc", resultOf(0), -1],
    ];
    const { results } = runCalls(dialect, [
      ["malloc", 1],
      ...refused,
      ["malloc", 1],
    ]);

    expect(results.slice(1, -1)).toEqual(refused.map(() => 0n));
    expect(results.at(-1)).toBeGreaterThan(results[0]);
  });

  it("grows a free chunk at the end of the heap", () => {
    const { results } = runCalls(dialect, [
      ["malloc", 200 * mebibyte],
      ["free", resultOf(0)],
      ["malloc", 240 * mebibyte],
    ]);
    expect(results[0]).not.toBe(0n);
    expect(results[2]).toBe(results[0]);
  });

  it("gives distinct blocks for no bytes, and frees on a realloc to none", () => {
    const { results } = runCalls(dialect, [
      ["malloc", 0],
      ["realloc", 0, 0],
      ["realloc", resultOf(0), 0],
      ["malloc", 0],
    ]);
    expect(new Set([0n, results[0], results[1]]).size).toBe(3);
    expect(results.slice(2)).toEqual([0n, results[0]]);
  });
});

import { describe, expect, it } from "vitest";
import { dataAt, dialects, runCalls } from "./programs.ts";

describe.each(dialects)("in the %s dialect", (dialect) => {
  it("reads one clock in three units", () => {
    // A round is 3 instructions, so the wait is 1.2 s. The rest is under a microsecond.
    const { results, data } = runCalls(
      dialect,
      [
        ["clock"],
        ["time", 0],
        ["wait", 400_000_000],
        ["clock"],
        ["time", dataAt(0)],
        ["gettimeofday", dataAt(8), 0],
        ["clock_gettime", 1, dataAt(24)],
      ],
      Array(40).fill(0xff),
    );
    const [copy, ...times] = new BigInt64Array(data.buffer);

    expect(results.slice(0, 2)).toEqual([0n, 0n]);
    expect(results.slice(3)).toEqual([1_200_000n, 1n, 0n, 0n]);
    expect(copy).toBe(1n);
    expect(times.slice(0, 3)).toEqual([1n, 200_000n, 1n]);
    expect(times[3] / 1000n).toBe(200_000n);
  });

  it("takes a null pointer in gettimeofday, but not in clock_gettime", () => {
    const { results } = runCalls(dialect, [
      ["gettimeofday", 0, 0],
      ["clock_gettime", 0, 0],
    ]);
    expect(results).toEqual([0n, -1n]);
  });
});

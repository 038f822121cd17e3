import { expect, it } from "vitest";
import { dataAt, dialects, resultOf, runCalls } from "./programs.ts";

const eof = -1n;

it.each(dialects)(
  "writes bytes and reports how it went, in the %s dialect",
  (dialect) => {
    const { results, output } = runCalls(
      dialect,
      [
        ["putchar", -1],
        ["puts", dataAt(0)],
        ["write", 0x1_0000_0002n, dataAt(1), 1],
        ["write", 3, dataAt(0), 1],
        ["write", 1, 0, 1],
      ],
      [0x68, 0x69, 0],
    );
    const sentTo = (wanted) =>
      output.flatMap(([stream, ...bytes]) => (stream === wanted ? bytes : []));

    expect(results).toEqual([0xffn, 3n, 1n, eof, eof]);
    expect(sentTo(1)).toEqual([0xff, 0x68, 0x69, 0x0a]);
    expect(sentTo(2)).toEqual([0x69]);
  },
);

it.each(dialects)(
  "sets errno only on failure, in the %s dialect",
  (dialect) => {
    const [badFile, noMemory, badAddress] = [9n, 12n, 14n];
    const cases = [
      [["putchar", 10], 0n],
      [["write", 3, dataAt(0), 1], badFile],
      [["putchar", 10], badFile],
      [["malloc", -1], noMemory],
      [["write", 1, 0, 1], badAddress],
      [["calloc", 1n << 40n, 1n << 40n], noMemory],
      [["close", 77], badFile],
      [["clock_gettime", 0, 8], badAddress],
    ];
    const calls = cases.flatMap(([call]) => [call, ["int_at", resultOf(0)]]);
    const { results } = runCalls(dialect, [["__errno_location"], ...calls]);
    expect(cases.map((_, at) => results[2 * at + 2])).toEqual(
      cases.map(([, errno]) => errno),
    );
  },
);

it.each(dialects)(
  "has three streams, which flush, in the %s dialect",
  (dialect) => {
    const streams = ["stdin", "stdout", "stderr"].map((cell) => ({ cell }));
    const { results } = runCalls(dialect, [
      ...streams.map((stream) => ["int_at", stream]),
      ["fflush", streams[1]],
      ["fflush", 0],
    ]);
    expect(results).toEqual([0n, 1n, 2n, 0n, 0n]);
  },
);

import { expect, it } from "vitest";
import { dataAt, dialects, runCalls } from "./programs.ts";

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

import { describe, expect, it } from "vitest";
import { run } from "../src/index.ts";

/** Runs one block over `count` iterations with 4 lanes, and gives the 128 bytes at ri0 afterwards. */
function bytesAfter(kind, count, body, options) {
  const contents = `
        .globl  _start
_start: BSTART.STD
        addtpc  %tpcrel_hi(table), ->t
        addi    t#1, %tpcrel_lo(table), ->a1
        BSTART.${kind}
        B.DIM   zero, ${count}, ->lb0
        B.IOR   [a1]
        B.TEXT  body
        BSTART.SYS
        addi    zero, 1, ->a0
        addi    zero, 128, ->a2
        addi    zero, 64, ->a7
        acrc    1
        BSTART.SYS
        addi    zero, 93, ->a7
        acrc    1
        .section .text.body
body:   ${body}
        BSTOP
        .bss
        .balign 8
table:  .zero   128`;
  const bytes = [];
  const { diagnostics } = run({
    files: [{ name: "kernel.s", contents }],
    lanes: 4,
    onOutput: (_, written) => bytes.push(...written),
    ...options,
  });
  expect(diagnostics).toEqual([]);
  return bytes;
}

/** The iterations of each group, by lane, in the order in which the groups ran. */
function groupsOf(kind, count, options) {
  // A group claims the next row of 4 bytes, and lane n is the one that bit n of `p` leaves active.
  const body = `
        l.lbui  [ri0.ud, 127], ->t.d
        addi    t#1, 4, ->t
        l.sbi   t#1.ud, [ri0.ud, 127]
        l.add   ri0.ud, t#2.ud, ->u.d
        v.addi  lc0.uh, 1, ->vt.b
        ${[0, 1, 2, 3]
          .map(
            (lane) => `l.addi zero.ud, ${1 << lane}, ->p
                       v.sbi  vt#1.reuse.ub, [u#1.ud, ${lane}]`,
          )
          .join("\n")}`;
  const bytes = bytesAfter(kind, count, body, options);
  return Array.from({ length: bytes[127] / 4 }, (_, row) =>
    bytes.slice(4 * row, 4 * row + 4).map((byte) => (byte ? byte - 1 : "idle")),
  );
}

describe.each(["fast", "reference"])("on the %s engine", (engine) => {
  // biome-ignore format: as the manual draws it
  const parallelFigure = [
    [0, 1, 2, 3],     [4, 5, 6, 7],     [8, 9, 10, 11],   [12, 13, 14, 15],
    [16, 17, 18, 19], [20, 21, 22, 23], [24, 25, 26, 27], [28, 29, 30, 31],
  ];

  it.each(["forward", "reverse", "random:5"])(
    "runs sequential groups as in the manual's figure, though the schedule is %s",
    (schedule) => {
      expect(groupsOf("MSEQ", 10, { engine, schedule })).toEqual([
        [0, 1, 2, 3],
        [4, 5, 6, 7],
        [8, 9, "idle", "idle"],
      ]);
    },
  );

  it("cuts parallel groups as in the manual's figure, and orders them by the schedule", () => {
    const under = (schedule) => groupsOf("MPAR", 32, { engine, schedule });

    expect(under("forward")).toEqual(parallelFigure);
    expect(under("reverse")).toEqual(parallelFigure.toReversed());

    const shuffled = under("random:5");
    expect(shuffled.toSorted(([a], [b]) => a - b)).toEqual(parallelFigure);
    expect(shuffled).not.toEqual(parallelFigure);
    expect(shuffled).not.toEqual(under("random:6"));
    expect(shuffled).toEqual(under("random:5"));
  });

  it("shows a hidden dependence in reverse, and leaves a legal kernel alone", () => {
    const addOne = (distance) => `
        v.lbui  [ri0.ud, lc0, 0], ->vt.b
        v.addi  vt#1.ub, 1, ->vt.b
        v.sbi   vt#1.ub, [ri0.ud, lc0, ${distance}]`;
    const byte = (at, distance, schedule) =>
      bytesAfter("MPAR", 12, addOne(distance), { engine, schedule })[at];

    // Forward, each of the three groups finds the result of the one before.
    expect([byte(12, 4, "forward"), byte(12, 4, "reverse")]).toEqual([3, 1]);
    expect([byte(8, 0, "forward"), byte(8, 0, "reverse")]).toEqual([1, 1]);
  });
});

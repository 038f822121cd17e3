/** What `--allow tile-size` and `.allow tile-size` lift, and what they do not. */
import { describe, expect, it } from "vitest";
import { check, run } from "../src/index.ts";

/** Each line of `blocks` follows `prefix`. They leave 3 + 4 in the first word of t#1. */
const program = (blocks, prefix = "") => [
  {
    name: "limits.s",
    contents: `
      .globl _start
      _start: BSTART.STD
      addi zero, 3, ->a1
      addi zero, 4, ->a2
      addi zero, 0, ->a0
      ${blocks.map((block) => prefix + block).join("\n")}
      VPAR get, T#1, ->[a0]
      BSTART.SYS
      addi zero, 93, ->a7
      acrc 1
      .section .text.body
      get: v.lwi.local [ta, 0], ->vt.w
      v.rdadd vt#1.uw, ->ro0.d
      BSTOP
      put: l.swi.local ri0.uw, [to, 0]
      BSTOP`,
  },
];

const sum = (size) => [
  `TEXPANDS <LB0:1, U32>, [a1], ->T<${size}>`,
  `VPAR put, [a2], ->T<${size}>`,
  `TADD <LB0:1, U32>, T#2, T#1, ->T<${size}>`,
];
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const allow = ["tile-size"];

describe.each(["reference", "fast"])("on the %s engine", (engine) => {
  describe.each(["32B", "128B", "256KB"])("a sum of tiles of %s", (size) => {
    const files = program(sum(size));

    it("is refused before a run and in it", () => {
      expect(new Set(codes(check({ files })))).toEqual(new Set(allow));
      expect(codes(run({ files, engine, check: false }))).toEqual(allow);
    });

    it("is right with the option, and with the directive", () => {
      const inPlace = program(sum(size), ".allow tile-size\n");
      const right = { status: 7, diagnostics: [] };

      expect(run({ files, engine, allow })).toMatchObject(right);
      expect(run({ files: inPlace, engine })).toMatchObject(right);
    });
  });

  it("still refuses a tile above the largest", () => {
    const files = program(sum("512KB"));

    expect(codes(run({ files, engine, allow }))).toEqual(allow);
  });
});

describe("a matrix that misses a tile which is too small", () => {
  const files = program(["TEXPANDS <LB0:64, U32>, [a1], ->T<128B>"]);

  it("is one mistake, and another once the size is allowed", () => {
    expect(codes(check({ files }))).toEqual(allow);
    expect(codes(check({ files, allow }))).toEqual(["tile-shape"]);
  });
});

it("follows tiles past a limit that is lifted", () => {
  const files = program([...sum("256KB"), "TABS <LB0:1, U32>, T#2, ->T<1KB>"]);

  expect(codes(check({ files, allow }))).toEqual(["B7"]);
});

it("blames a named tile that an inner loop never releases, and gives a cure that works", () => {
  const read = "TSTORE <LB0:128, LB1:128, FP32>, %a, [a1]";
  const runWith = (afterLoop) => {
    const contents = `.comm buffer, 65536
      f: BSTART.STD; la buffer, ->a1
      outer: TLOAD <LB0:128, LB1:128, FP32>, [a1], ->%a<64KB>
        BSTART.STD; li 2, ->a2
      inner: ${read}
        BSTART.STD COND, inner; subi a2, 1, ->a2; setc.ne a2, zero
        ${afterLoop}
        BSTART.STD COND, outer; subi a0, 1, ->a0; setc.ne a0, zero
        ret`;
    const files = [{ name: "k.s", contents }];
    return run({ files, call: "f", arguments: [9], check: false }).diagnostics;
  };

  expect(runWith("")).toMatchObject([
    {
      code: "tile-size",
      labels: [
        {},
        {
          location: { line: 3 },
          message: "8 tiles from this block are still live, with 512 KB",
        },
      ],
      notes: expect.arrayContaining([
        expect.stringMatching(/named tile.* read once more/),
      ]),
    },
  ]);
  expect(runWith(read)).toEqual([]);
});

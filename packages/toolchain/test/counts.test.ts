import { describe, expect, it } from "vitest";
import { link, run } from "../src/index.ts";

// biome-ignore format: the index of each line is its number, less one
const lines = [
  ".globl _start",
  "_start: BSTART.STD",
  "  subi sp, 2048, ->s0",
  "  addi zero, 3, ->s1",
  "again: BSTART.STD CALL, kernel, ra=1f",
  "1: BSTART.STD COND, again",
  "  subi s1, 1, ->s1",
  "  setc.ne s1, zero",
  "  BSTART.SYS",
  "  addi zero, 93, ->a7",
  "  acrc 1",
  "kernel: FENTRY [ra ~ s0], sp!, 16",
  "  TLOAD <LB0:16, LB1:4, FP32>, [s0], ->T<256B>",
  "  BSTART.MPAR",
  "  B.DIM zero, 10, ->lb0",
  "  B.IOT [t#1], last, ->u<512B>",
  "  B.IOR [s0]",
  "  B.TEXT body",
  "  FRET.STK [ra ~ s0], sp!, 16",
  "body: v.lwi.local [ta, lc0<<2, 0], ->vt.w",
  "  v.cmp.lti lc0.uh, 3, ->p",
  "  v.swi vt#1.sw, [ri0.ud, lc0<<2, 0]",
  "  BSTOP",
];
const files = [{ name: "k.s", contents: lines.join("\n") }];
const options = { lanes: 8, stats: true, profile: true, check: false };

// Each of the 3 calls runs groups of 8 and 2 lanes. All 10 lanes load and compare, and 3 store.
const body = {
  instructions: 3 * 2 * 4,
  groups: 3 * 2,
  offeredLanes: 3 * 2 * 3 * 8,
  activeLanes: 3 * (10 + 10 + 3),
  localBytesLoaded: 3 * 10 * 4,
  bytesStored: 3 * 3 * 4,
};

describe.each(["fast", "reference"])("counts on the %s engine", (engine) => {
  const result = run({ files, engine, ...options });
  const { stats, profile } = result;
  const by = (rows, key) => Object.fromEntries(rows.map((at) => [at[key], at]));

  it("add up to those of the run", () => {
    expect(stats).toMatchObject({
      blocks: 1 + 3 * 6,
      instructions: result.instructions,
      bytesLoaded: 3 * (16 + 256),
      bytesStored: 3 * 16 + body.bytesStored,
      // The third call's input and output, and the outputs of the two before.
      peakTileBytes: 256 + 3 * 512,
    });
  });

  it("go by block kind", () => {
    expect(by(stats.kinds, "kind")).toMatchObject({
      // The call is a header and a setret. The block that exits never commits.
      STD: { blocks: 7, instructions: 3 + 3 * (2 + 3) },
      FENTRY: { blocks: 3, instructions: 3, bytesStored: 48 },
      "FRET.STK": { blocks: 3, instructions: 3 },
      TMA: { blocks: 3, bytesLoaded: 768 },
      MPAR: { ...body, blocks: 3, instructions: 3 * 5 + body.instructions },
    });
  });

  it("go by function, and a label starts none", () => {
    const functions = by(profile.functions, "name");
    expect(Object.keys(functions).sort()).toEqual(["_start", "body", "kernel"]);
    expect(functions).toMatchObject({
      _start: { blocks: 7, instructions: 18 },
      kernel: { blocks: 12 },
      body: { ...body, blocks: 0 },
    });
  });

  it("go by line", () => {
    expect(by(profile.lines, "line")).toMatchObject({
      3: { blocks: 0, instructions: 1 },
      5: { blocks: 3, instructions: 6 },
      13: { blocks: 3, bytesLoaded: 768 },
      22: { instructions: 6, offeredLanes: 48, activeLanes: 9 },
    });
  });
});

it("counts an executable by line if it has a line table", () => {
  const linesOf = (debugInfo) => {
    const { executable } = link({ files, debugInfo, check: false });
    const linked = [{ name: "a.out", contents: executable }];
    return run({ files: linked, ...options }).profile.lines;
  };
  expect(linesOf(false)).toEqual([]);
  expect(linesOf(true)).toEqual(run({ files, ...options }).profile.lines);
});

it("counts each element of a gather and of a scatter once", () => {
  const contents = `.globl _start\n_start: BSTART.VPAR
    B.DIM zero, 4, ->lb0\n B.IOT [], last, ->t<256B>\n B.TEXT offsets
    MGATHER <LB0:4, U8>, T#1.reuse, [sp], ->T<256B>
    MSCATTER <LB0:4, U8>, T#1, T#2, [sp]
    BSTART.STD DIRECT, _start\n BSTOP
    offsets: v.shi.local lc0.uh, [to, lc0<<1, 0]\n BSTOP`;
  const { stats } = run({
    files: [{ name: "g.s", contents }],
    stats: true,
    maxBlocks: 3,
  });

  expect(stats).toMatchObject({
    bytesLoaded: 4,
    bytesStored: 4,
    localBytesStored: 8,
  });
});

it("counts a resumed group once, and every instruction at some line", () => {
  const contents = `.globl _start
    _start: BSTART.SYS; la handler, ->a0; ssrset a0, EVBASE_ACR0
      MSEQ body, <LB0:8, LB1:3>, [a1]
      BSTART.SYS; ssrset zero, EVBASE_ACR0; ebreak 0
    handler: BSTART.SYS; addi s0, 1, ->s0; acre 1
      .section .text.body
    body: v.lwi [ri0.ud, lc0<<2, 0], ->vt.w
      BSTOP`;
  const { stats, profile, diagnostics } = run({
    files: [{ name: "k.s", contents }],
    ...options,
    bareMetal: true,
    maxBlocks: 10,
  });

  // The first group faults each time that it is resumed.
  expect(diagnostics.at(-1).state.registers.s0).toMatch(/0*[2-9]$/);
  expect(stats.groups).toBe(1);
  expect(profile.lines.reduce((sum, at) => sum + at.instructions, 0)).toBe(
    stats.instructions,
  );
});

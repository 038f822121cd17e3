import { expect, test } from "vitest";
import {
  expectError,
  hexOf,
  objectOf,
  relocationsOf,
  sourceFinder,
  symbolsOf,
} from "./assembled.ts";

// addi is imm[11:0] SrcL:5 000 RegDst:5 0010101, and a0 is register 2.
test.each([
  ["addi zero, 4, ->a0", "15014000"],
  ["n = 4; addi zero, n, ->a0", "15014000"],
  ["addi zero, n, ->a0; n = 4", "15014000"],
  ["start: addi zero, end - start, ->a0; end:", "15014000"],
  ["n = 1; addi zero, n + m, ->a0; n = 9; m = 3", "15014000"],
])("%s", (text, expected) => {
  expect(hexOf(text)).toBe(expected);
});

test("pages and GOT slots are left to the linker, even within a section", () => {
  const text = `C.BSTOP; .Lx:
    addtpc %tpcrel_hi(.Lx + 1), ->t; addi t#1, %tpcrel_lo(.Lx + 1), ->t
    addtpc .Lx@got, ->t; addi t#1, .Lx@got, ->t`;
  expect(relocationsOf(text)).toEqual([
    "2 TPCREL_HI20 .text 3",
    "6 TPCREL_LO12_I @2 0",
    "10 GOT_HI20 .Lx 0",
    "14 TPCREL_LO12_I @10 0",
  ]);
  expect(relocationsOf(text, ".text", "llvm")).toEqual([
    "2 PCREL_HI20 .text 3",
    "6 LO12 .text 3",
    "10 GOT_HI20 .Lx 0",
    "14 GOT_LO12 .Lx 0",
  ]);
  expect(symbolsOf(text, { dialect: "llvm" })).toEqual([
    ".text local .text 0",
    ".Lx local .text 2",
  ]);
});

// SrcRType, bits 26 and 25, says "unmodified" with 0 in one dialect and 3 in the other.
test("the directive chooses the dialect over the option", () => {
  const add = "add zero, zero, ->zero";
  expect(hexOf(add)).toBe("05000000");
  expect(hexOf(add, ".text", { dialect: "llvm" })).toBe("05000006");
  expect(hexOf(`.dialect manual; ${add}`, ".text", { dialect: "llvm" })).toBe(
    "05000000",
  );
  expect(objectOf(".dialect llvm").dialect).toBe("llvm");
});

test("each byte of code leads back to its statement", () => {
  const text =
    "C.BSTART CALL, far, ra=1f; .space 0\n1: .byte 1, 2; .p2align 2; C.BSTOP";
  const sourceAt = sourceFinder(text);

  expect([0, 5, 6, 8, 9, 10, 13, 14].map(sourceAt)).toEqual([
    "C.BSTART CALL, far, ra=1f",
    "C.BSTART CALL, far, ra=1f",
    "ra=1f",
    ".byte 1, 2",
    ".byte 1, 2",
    ".p2align 2",
    "C.BSTOP",
    undefined,
  ]);
});

test.each([
  ["«frobnicate» a0", "instruction", "unknown instruction"],
  ["addi zero, «n», ->a0; n = 4096", "range", "4096"],
  ["andi zero, «n», ->a0", "expression", "`n` is not defined"],
  ["a: andi zero, «a», ->a0", "expression", "not an address"],
  [
    "a: addi zero, «a - b», ->a0; .data; b:",
    "expression",
    "labels of one section",
  ],
  [
    "addi zero, «%lo(a)», ->a0",
    "expression",
    "it takes `%tpcrel_lo` and `@got`",
  ],
  ["addi zero, «%tpcrel_lo(a) + 1», ->a0", "expression", "whole expression"],
  ["n = 1; addtpc «n@got», ->a0", "expression", "needs a label"],
  ["C.BSTOP; «.dialect llvm»", "directive", "before the first instruction"],
  [".dialect «gnu»", "directive", "manual, linxv5 and llvm"],
])("%s", expectError);

test.each([
  "v.swi ri1.uw, [ri0.ud, 0]",
  "v.sw.add [ri0.ud], ri1.sw",
  "v.addi lc0.uh, 1, ->t.w",
])("`%s` is marked, and has the bits of `l.*`", (line) => {
  const object = objectOf(line);

  expect(object.symbols).toContainEqual(
    expect.objectContaining({ name: ".L$runs-once" }),
  );
  expect(object.sections[0].bytes).toEqual(
    objectOf(`l${line.slice(1)}`).sections[0].bytes,
  );
});

test("the manual's flag `b` is the catalog's `e`", () => {
  expect(hexOf("hl.qmt.ibr a0, a1, ->t")).toBe(hexOf("hl.qmt.ier a0, a1, ->t"));
});

test("the manual's spellings of XB and setc assemble", () => {
  expect(hexOf("XB ACR1, 3; xb acr2, 8")).toBe(hexOf("XB 1, 3; XB 2, 8"));
  expect(hexOf("setc.eq a3, a4,\nsetc.or a1, t#2.sw, /* x */")).toBe(
    hexOf("setc.eq a3, a4\nsetc.or a1, t#2.sw"),
  );
  expectError("XB «ACR3», 1", "expression", "`ACR3` is not defined");
});

test.each(["manual", "llvm"])(
  "in %s, a bare label is a low part after its addtpc",
  (dialect) => {
    const pair = (low) =>
      relocationsOf(
        `BSTART; addtpc x, ->a0; addi a0, ${low}, ->a0`,
        ".text",
        dialect,
      );
    expect(pair("x")).toEqual(pair("%tpcrel_lo(x)"));
    expectError(
      `.dialect ${dialect}; y: addtpc x, ->a0; addi a0, «y», ->a0`,
      "expression",
      "needs a constant",
    );
  },
);

import { expect, test } from "vitest";
import { expectError, relocationsOf, sectionOf } from "./assembled.ts";

const lowTypes = [3, 10, 11];

/** For each low part, which of the high parts it names, counted from 0. */
function pairsOf(text) {
  const { relocations } = sectionOf(text);
  const highs = relocations.filter(({ type }) => [2, 44, 192].includes(type));
  return relocations
    .filter(({ type }) => lowTypes.includes(type))
    .map(({ symbol }) =>
      highs.findIndex(({ offset }) => offset === Number(symbol.value)),
    );
}

const lo = (base, target = "x") => `addi ${base}, %tpcrel_lo(${target}), ->a7`;

// biome-ignore format: a table
test.each([
  ["its label",                 `1: addtpc x, ->a0; addtpc x, ->a1; ${lo("a0", "1b")}`, [0]],
  ["a label that comes later",  `${lo("a0", "1f")}; addtpc x, ->a0; 1: addtpc x, ->a0`, [1]],
  ["its register",              `addtpc x, ->a0; addtpc x, ->a1; ${lo("a0")}; ${lo("a1")}; ${lo("a0")}`, [0, 1, 0]],
  ["its place in a queue",      `addtpc x, ->t; addtpc x, ->u; addtpc x, ->t; ${lo("t#2")}; ${lo("u#1")}; ${lo("t#1")}`, [0, 1, 2]],
  ["the base of a store",       "addtpc x, ->a0; addtpc x, ->a1; sbi a1, [a0, %tpcrel_lo(x)]", [0]],
  ["a copy",                    `addtpc x, ->a0; addtpc x, ->a1; mv a0, ->a1; ${lo("a1")}`, [0]],
  ["the way into a loop",       `BSTART; addtpc x, ->a0; 1: BSTART COND, 1b; ${lo("a0")}; BSTART RET; addtpc x, ->a0`, [0]],
  ["a jump back to it",         `BSTART DIRECT, 2f; addtpc x, ->a0; 1: BSTART RET; ${lo("a0")}; 2: BSTART DIRECT, 1b; addtpc x, ->a0`, [1]],
  ["a register kept by a call", `BSTART; addtpc x, ->s0; call far; BSTART RET; ${lo("s0")}; BSTART; addtpc x, ->s0`, [0]],
  ["a branch in a body",        `addtpc x, ->t; j 1f; addtpc x, ->t; j 2f; 1: ${lo("t#1")}; 2: BSTOP`, [0]],
  ["being the only one",        `addtpc x, ->a0; sdi a0, [sp, 0]; ldi [sp, 0], ->a1; ${lo("a1")}`, [0]],
  ["each use of a macro",       ".macro m; la x, ->a0; .endm; m; m; .rept 2; m; .endr", [0, 1, 2, 3]],
  ["a line that is repeated",   `addtpc x, ->t\n${lo("t#1")}\n`.repeat(4), [0, 1, 2, 3]],
  ["a target on an addtpc",     `f: addtpc x, ->a0; la f, ->a1; ${lo("a0", "f")}`, [1, 0]],
  ["another name for a target", `addtpc y + 2, ->t; ${lo("t#1")}; y: BSTOP; x = y + 2`, [0]],
  ["code, not debugging data",  `la x, ->a0; addtpc x, ->t; 1: ${lo("t#1")}; .section .debug_info; .quad 1b`, [0, 1]],
  ["the GOT",                   `addtpc x@got, ->a0; addtpc x, ->a1; addi a0, x@got, ->a0; ${lo("a1")}`, [0, 1]],
  ["a far high part",           `hl.addtpc %tpcrel_hi32(x), ->t; ${lo("t#1")}`, [0]],
  ["LLVM's names in .reloc",    ".reloc ., R_LINX_PCREL_HI20, x; addtpc 0, ->t; .reloc ., R_LINX_LO12, x; addi t#1, 0, ->a0", [0]],
])("a low part finds its addtpc by %s", (_, text, expected) => {
  expect(pairsOf(text)).toEqual(expected);
});

test("loads and stores have low parts of their own", () => {
  const text =
    "addtpc x, ->t; ldi.u [t#1, %tpcrel_lo(x)], ->a0; swi.u a0, [t#1, %tpcrel_lo(x)]";
  expect(relocationsOf(text)).toEqual([
    "0 TPCREL_HI20 x 0",
    "4 TPCREL_LO12_L @0 0",
    "8 TPCREL_LO12_S @0 0",
  ]);
});

const bad = (base, target = "x") =>
  `addi ${base}, «%tpcrel_lo(${target})», ->a7`;

// biome-ignore format: a table
test.each([
  [bad("a0"), "no high part"],
  [`addtpc x, ->a0; addtpc x + 8, ->a1; ${bad("a0", "x + 8")}`, "no high part"],
  [`addtpc x@got, ->t; ${bad("t#1")}`, "no high part"],
  [`f: addtpc x, ->a0; addtpc y, ->a1; ${bad("a1", "f")}`, "no high part"],
  [`BSTART COND, 1f; addtpc x, ->a0; BSTART; addtpc x, ->a0; 1: BSTART; ${bad("a0")}`, "ambiguous"],
  [`BSTART COND, 1f; 2: addtpc x, ->a0; BSTART; addtpc x, ->a0; 1: BSTART; ${bad("a0", "2b")}`, "ambiguous"],
  [`BSTART; addtpc x, ->a0; 1: BSTART COND, 1b; ${bad("a0")}; addtpc x, ->a0`, "ambiguous"],
  [`addtpc x, ->t; b.eq a0, a1, 1f; addtpc x, ->t; 1: ${bad("t#1")}`, "ambiguous"],
  [`addtpc x, ->a0; addtpc x, ->a1; ldi [sp, 0], ->a0; ${bad("a0")}`, "ambiguous"],
  [`BSTART; addtpc x, ->a1; addtpc x, ->a0; .globl g; g: BSTART; ${bad("a0")}`, "ambiguous"],
  [`f: addtpc x, ->a0; addtpc f, ->a1; ${bad("a2", "f")}`, "ambiguous"],
  ["addtpc x, ->t; ldi [t#1, «%tpcrel_lo(x)»], ->a0", "`ldi.u` does"],
])("%s", (text, message) => {
  expectError(text, "expression", message);
});

/** What common mistakes are told, beyond their codes. */
import { expect, it } from "vitest";
import { check, formatDiagnostic, link, run } from "../src/index.ts";

const main = ".globl main\nmain:";

it.each([
  ["_start: BSTART.STD", "`.globl _start` exports it"],
  [
    `${main} BSTART.SYS; addi zero, 214, ->a7; acrc 1`,
    "falls through, and no block follows it",
  ],
  [
    `${main} MPAR 1f; addi a0, 1, ->a0; ret; 1: v.addi lc0.uh, 1, ->vt.w; BSTOP`,
    "this block ends with its header",
  ],
  [
    `${main} MPAR 1f; ret; 1: v.add ri0.sd, ri1.sd, ->vt.d; v.rdadd vt#1.sd, ->ro0.d; BSTOP`,
    "`ri0`, `ri1`, and `ro0`",
  ],
  [
    `${main} TLOAD.ND2NZ <LB0:32, LB1:32, FP16>, [a0], ->T<2KB>; TMATMUL <M:32, N:32, K:32, FP16>, T#1.reuse, T#1, ->ACC<4KB>; ret`,
    "a layout change to ZN",
  ],
  [
    `${main} TLOAD <LB0:256, E8M0>, [a0], ->T<256B>; TSUBS <LB0:256, U8>, T#1, [a1], ->T<256B>; ret`,
    "put `.allow tile-type` before this block",
  ],
  [
    `${main} FENTRY [ra ~ ra], sp!, 4096; BSTART.STD DIRECT, main`,
    "the stack has overflowed",
  ],
  [
    `${main} BSTART.STD; sub zero, a0, ->a2; MSET [sp, a1, a2]; ret`,
    "18446744073709551615 bytes",
  ],
  [
    `${main} BSTART.MPAR; B.IOT last, ->t<256B>; B.TEXT 1f; ret; 1: v.sbi lc0.ub, [to, lc0, 0]; BSTOP`,
    "add `.local`",
  ],
  [
    `${main} BSTART.MPAR; B.TEXT absent; ret; .weak absent`,
    "a weak symbol that nothing defines",
  ],
])("%j", (contents, words) => {
  const { diagnostics } = run({ files: [{ name: "a.s", contents }] });

  expect(diagnostics.map(formatDiagnostic)).toEqual([
    expect.stringContaining(words),
  ]);
});

it("shows no BSTOP that the assembler has added", () => {
  const files = [{ name: "a.s", contents: `${main} BSTART.STD RET` }];

  expect(check({ files }).diagnostics).toMatchObject([
    { code: "A17", labels: [{ message: "the block starts here" }] },
  ]);
});

it.each([
  ["XB 0, 0", []],
  ["BSTART.STD", ["bad-target"]],
])(
  "takes a last block for a table's entry or not, after %s",
  (block, codes) => {
    const contents = `.globl _start
    _start: ${block}
    BSTART.SYS; ebreak 0
    .balign 32
    BSTART.SYS; addi zero, 1, ->a1; BSTOP`;
    const { diagnostics } = link({ files: [{ name: "a.s", contents }] });

    expect(diagnostics.map(({ code }) => code)).toEqual(codes);
  },
);

/** Hover on the words that a source does not define itself. */
import { directiveNames } from "@linx/assembler";
import { SourceFile } from "@linx/diagnostics";
import { runtimeLibrary } from "@linx/runtime";
import { expect, it } from "vitest";
import { Analysis, hoverAt } from "../src/analysis/index.ts";

const analysisOf = (text) => new Analysis(new SourceFile("a.s", text));
const hover = (marked) =>
  hoverAt(analysisOf(marked.replace("|", "")), marked.indexOf("|"))?.markdown;

it.each([
  ["BSTART.STD |FALL", "the next block"],
  ["a: bstart.std |cond, a", "`setc.*` condition"],
  ["BSTART.STD CALL, f, |ra=1f; 1:", "where the call returns"],
  ["FENTRY [|ra ~ s0], sp!, 16", "return address"],
  ["FENTRY [ra ~ s0], |sp!, 16", "stack pointer"],
  ["addi |fp, 1, ->a0", "It is `s0`"],
  ["addi |a2, 1, ->a0", "argument 3"],
  ["addi |zero, 1, ->a0", "reads as 0"],
  ["addi a0, 1, ->|t", "scalar queue T"],
  ["addi |u#3, 1, ->t", "2 pushes older"],
  ["BSTART.MPAR |VS8", "two vector queues"],
  ["B.DIM zero, 8, ->|lb1", "middle loop"],
  ["B.IOT |last, ->t<256B>", "last B.IOT"],
  ["B.IOT last, ->|t<256B>", "new tile onto the hand T"],
  ["MPAR b, <|LB0:8, DR>", "innermost loop"],
  ["MPAR b, <LB0:8, |DR>", "span rows"],
  ["MPAR b, <LB0:8>, |M#1.reuse", "newest tile of the hand M"],
  [
    "TMATMUL <|M:16, N:16, K:16, FP16>, T#1, T#2, ->ACC<1KB>",
    "rows of the left",
  ],
  ["TMATMUL <M:16, N:16, K:16, |FP16>, T#1, T#2, ->ACC<1KB>", "take 16 bits"],
  ["TMATMUL <M:16, N:16, K:16, FP16>, T#1, T#2, ->|ACC<1KB>", "accumulator"],
  ["TLOAD <LB0:8, FP16, |Zero>, [a0, a1], ->T<1KB>", "padding"],
  ["TLOAD <LB0:8, FP16>, [a0, |zero], ->T<1KB>", "reads as 0"],
  ["B.DATR |Zero", "padding"],
  ["B.DATR |ND2NZ.normal", "from ND (by rows)"],
  ["B.DATR |RTZ", "toward zero"],
  ["v.lwi [ri0.ud, |lc0<<2, 0], ->vt.w", "from 0 to `lb0` - 1"],
  ["v.lwi [|ri0.ud, lc0<<2, 0], ->vt.w", "A formal"],
  ["v.lwi [ri0.ud, lc0<<2, 0], ->|vt.w", "vector queue `vt`"],
  ["v.cmp.lt lc0.uh, lb0.uh, ->|p", "The mask"],
  ["addtpc %tpc|rel_hi(x), ->t", "high part"],
  ["addi t#1, |%tpcrel_lo(x), ->t", "low part"],
  ["addtpc x@|got, ->t", "global offset table"],
  ["li |%f32(1.5), ->a0", "bits of"],
  ['|.ASCIZ "a"', "zero byte"],
  ["call |printf", "int printf(const char *format, ...)"],
])("explains %s", (marked, meaning) => {
  expect(hover(marked)).toContain(meaning);
});

it("leaves a name to the source that defines it", () => {
  expect(hover("call |puts\nputs: ret")).not.toContain("runtime");
  expect(hover("FALL = 1\n.word |FALL")).not.toContain("next block");
  expect(hover(".section |last")).toBeUndefined();
  expect(hover("call |constructor")).toBeUndefined();
});

it("explains every directive, and every symbol that the runtime offers", () => {
  const symbols = runtimeLibrary("manual")
    .flatMap(({ defines }) => defines)
    .filter((name) => name !== "__errno" && name !== "__syscall_ret");
  const lines = [
    ...directiveNames.map((name) => `|${name}`),
    ...symbols.map((name) => `.quad |${name}`),
  ];
  expect(lines.filter((line) => !hover(line))).toEqual([]);
});

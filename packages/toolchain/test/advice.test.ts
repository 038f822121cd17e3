/** What common mistakes are told, beyond their codes. */
import { expect, it } from "vitest";
import { formatDiagnostic, run } from "../src/index.ts";

const main = ".globl main\nmain:";

it.each([
  ["_start: BSTART.STD", "`.globl _start` exports it"],
  [`${main} BSTART.STD`, "falls through, and no block follows it"],
  [
    `${main} FENTRY [ra ~ ra], sp!, 4096; BSTART.STD DIRECT, main`,
    "has the stack overflowed?",
  ],
  [
    `${main} BSTART.STD; subi zero, 1, ->a2; MSET [sp, a1, a2]`,
    "18446744073709551615 bytes",
  ],
  [
    `${main} BSTART.MPAR; B.IOT last, ->t<256B>; B.TEXT 1f; 1: v.sbi lc0.ub, [to, lc0, 0]; BSTOP`,
    "is reached with `.local`",
  ],
  [
    `${main} BSTART.MPAR; B.TEXT absent; .weak absent`,
    "a weak symbol that nothing defines",
  ],
])("%j", (contents, words) => {
  const { diagnostics } = run({ files: [{ name: "a.s", contents }] });

  expect(diagnostics.map(formatDiagnostic)).toEqual([
    expect.stringContaining(words),
  ]);
});

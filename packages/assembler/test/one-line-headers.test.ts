import { sideBytes } from "@linx/isa";
import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  expectError,
  hexOf,
  relocationsOf,
  run,
  sourceFinder,
} from "./assembled.ts";

const body = "\nb: BSTOP";

// biome-ignore format: a line and its instructions
test.each([
  ["MPAR b, <LB0:64, LB1:a0+2, VS8, DR>, T#1.reuse, U#1, [a0, a1], D#1, ->T<512B>, S<1KB>, [a2], D",
   "BSTART.MPAR VS8; B.CATR dr; C.B.DIMI 64, ->lb0; B.DIM a0, 2, ->lb1; B.IOT t#1.reuse, u#1, ->t<512B>; B.IOT last, ->s<1KB>; B.IOR [a0, a1], [a2]; B.IOD d#1, ->d; B.TEXT b"],
  ["MSEQ b", "BSTART.MSEQ VS16; B.TEXT b"],
  ["VSEQ", "BSTART.VSEQ VS16"],
  ["VPAR b <> [] ->[]", "BSTART.VPAR VS16; B.TEXT b"],
  ["vpar b <vs8> t#1 ->t<1kb>", "BSTART.VPAR VS8; B.IOT t#1, last, ->t<1KB>; B.TEXT b"],
  ["VPAR b, <M: 4, N: 5, K: 1, MR> [a0], ->t<4KB>",
   "BSTART.VPAR; C.B.DIMI 4, ->lb0; C.B.DIMI 5, ->lb1; C.B.DIMI 1, ->lb2; B.IOT last, ->t<4KB>; B.IOR [a0]; B.TEXT b"],
  ["VPAR <LB2:a3, LB0:255, LB1:256>", "BSTART.VPAR; C.B.DIMI 255, ->lb0; B.DIM zero, 256, ->lb1; C.B.DIM a3, ->lb2"],
  ["VPAR <LB0:0, LB1:65535>", "BSTART.VPAR; C.B.DIMI 0, ->lb0; B.DIM zero, 65535, ->lb1"],
  ["n = 12; VPAR <LB0:n>>1, LB1:s1+2*n-1>", "BSTART.VPAR; C.B.DIMI 6, ->lb0; B.DIM s1, 23, ->lb1"],
  ["VPAR <LB0:n, LB1:a0+n>; n = 12", "BSTART.VPAR; B.DIM zero, 12, ->lb0; B.DIM a0, 12, ->lb1"],
  ["VPAR T#2, T#3, U#1, U#2, T#1, ->T<4KB>", "BSTART.VPAR; B.IOT t#2, t#3; B.IOT u#1, u#2; B.IOT t#1, last, ->t<4KB>"],
  ["VPAR M#16, ->T<16K>, U<zero>, ->N<8>", "BSTART.VPAR; B.IOT m#16, ->t<16KB>; B.IOT ->u<0B>; B.IOT last, ->n<4KB>"],
  ["MPAR [a0, a1, a4], ->[a2, a3]", "BSTART.MPAR; B.IOR [a0, a1, a4], [a2]; B.IOR [], [a3]"],
  ["MPAR [a0, zero, a1, a2]", "BSTART.MPAR; B.IOR [a0, zero, a1]; B.IOR [a2]"],
  ["MPAR D#8, [a0], T#1, ->D, [a1]", "BSTART.MPAR; B.IOT t#1, last; B.IOR [a0], [a1]; B.IOD d#8, ->d"],
  ["MPAR 1f ->D; 1:", "BSTART.MPAR; B.IOD ->d; B.TEXT b"],
  ["BSTART.MSEQ 0; BSTART.VPAR 1", "BSTART.MSEQ VS8; BSTART.VPAR VS16"],
  ["B.IOTI [t#1], last ->u<1>", "B.IOT t#1, last, ->u<32B>"],
])("%s", (line, expanded) => {
  for (const dialect of ["manual", "llvm"]) {
    expect(hexOf(line + body, ".text", { dialect })).toBe(
      hexOf(expanded + body, ".text", { dialect }),
    );
  }
});

test("the llvm dialect has room for three dependencies", () => {
  expect(hexOf(".dialect llvm; MPAR D#1, D#2, D#3")).toBe(
    hexOf(".dialect llvm; BSTART.MPAR; B.IOD d#1, d#2, d#3"),
  );
});

test("a body in another file is left to the linker", () => {
  expect(relocationsOf("MPAR far, <LB0:1>")).toEqual(["6 BTEXT far 0"]);
});

// biome-ignore format: a table
test.each([
  ["MPAR b, <LB0:«65536»>", "range", "from 0 to 65535, not 65536"],
  ["MPAR b, <LB0:«-1»>", "range", "from 0 to 65535, not -1"],
  ["MPAR b, <LB0:«n»>; n = 65536", "range", "from 0 to 65535, not 65536"],
  ["MPAR b, <LB0:«a0-1»>", "range", "adds to its GGPR is a number from 0 to 65535, not -1"],
  ["MPAR b, <LB0:«a0*2»>", "operand", "a GGPR plus a number"],
  ["MPAR b, <LB0:«a0+a1»>", "operand", "a GGPR plus a number"],
  ["MPAR b, <LB0:«t#1»>", "operand", "a GGPR such as a0"],
  ["MPAR b, <LB0:«n»>", "expression", "`n` is not defined"],
  ["MPAR b, <«LB3»:1>", "operand", "LB0 (M), LB1 (N), or LB2 (K)"],
  ["MPAR b, <LB0:1, «M:2»>", "operand", "LB0 is given twice"],
  ["MPAR b, <«VS32»>", "operand", "VS8, VS16, DR, or MR"],
  ["MPAR b <«64»>", "operand", "a bound such as LB0:64"],
  ["MPAR b, <VS8, «VS16»>", "operand", "the vector size is given twice"],
  ["MPAR b, <VS8>, «<DR>»", "operand", "one list"],
  ["MPAR b, «T#17»", "operand", "#1 to #16"],
  ["MPAR b, «a0»", "operand", "GGPRs in `[]`"],
  ["MPAR b, [a0, «t#1»]", "operand", "a GGPR such as a0"],
  ["MPAR b, [a0], «[a1]»", "operand", "`->` before a list of outputs"],
  ["MPAR b, «T<1KB>»", "operand", "`->` before an output tile"],
  ["MPAR b, «D#9»", "operand", "d#1 to d#8"],
  ["MPAR b, D#1, «D#2»", "operand", "at most one dependency"],
  ["MPAR b, «->T»", "operand", "a tile with its size"],
  ["MPAR b, ->T<1KB>, «U#1»", "operand", "a tile with its size"],
  ["MPAR b, ->T<1KB>, «X»<1KB>", "operand", "t, u, m, n"],
  ["MPAR b, ->T<1KB>, U<«3KB»>", "operand", "a power of two"],
  ["MPAR b, ->D, «D»", "operand", "D is given twice"],
  ["BSTART.MSEQ «2»", "operand", "VS8 or VS16"],
  ["«MPRA» b, <LB0:32>", "instruction", "unknown instruction"],
])("%s", expectError);

test("each descriptor leads back to its part of the line", () => {
  const text = "MPAR b, <DR, LB0:300>, T#1, U#1, [a0], ->T<1KB>, [a1]";
  const sourceAt = sourceFinder(text);

  expect([0, 4, 8, 20].map(sourceAt)).toEqual([text, "DR", "LB0:300", "b"]);
  expect([12, 16].map((at) => sourceAt(at + sideBytes.inputs))).toEqual([
    "T#1, U#1",
    "a0",
  ]);
  expect([12, 16].map((at) => sourceAt(at + sideBytes.output))).toEqual([
    "->T<1KB>",
    "a1",
  ]);
});

test("any jumble of parts gives an object, or errors within the line", () => {
  const parts =
    "b < > , LB0: K: 1 70000 a0 + - VS8 DR T#1 D#1 D [ ] [a1] -> T<1KB> S<> ( ) <LB1:2>";
  const words = fc.array(fc.constantFrom(...parts.split(" ")));

  fc.assert(
    fc.property(words, (chosen) => {
      const text = `MPAR ${chosen.join(" ")}`;
      const { object, diagnostics } = run(text);

      expect(diagnostics.length > 0).toBe(object === undefined);
      for (const { labels } of diagnostics)
        expect(labels[0].location.column).toBeGreaterThan("MPAR".length);
    }),
    { seed: 1, numRuns: caseCount(200, 2000) },
  );
});

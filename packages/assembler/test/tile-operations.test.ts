import { sideBytes } from "@linx/isa";
import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { expect, test } from "vitest";
import { expectError, hexOf, run, sourceFinder } from "./assembled.ts";

// biome-ignore format: a line and its instructions
test.each([
  ["TLOAD.ND2NZ <LB0:30, LB1:a1, LB2:a2+300, FP16, Zero>, [a0, a3], D#1, ->T<1KB>, D",
   "BSTART.TLOAD FP16; B.DATR ND2NZ, Zero; C.B.DIMI 30, ->lb0; C.B.DIM a1, ->lb1; B.DIM a2, 300, ->lb2; B.IOT last, ->t<1KB>; B.IOR [a0, a3]; B.IOD d#1, ->d"],
  ["tload.norm.normal <int8, null> [zero] ->t<1kb>", "BSTART.TLOAD S8; B.IOT last, ->t<1KB>; B.IOR [zero]"],
  ["TLOAD <U8> ->T<1K>, U<1K>, M<1K>, N<1K>, T<1K>, U<1K>, M<1K>, N<1K>",
   "BSTART.TLOAD U8; B.IOT ->t<1K>; B.IOT ->u<1K>; B.IOT ->m<1K>; B.IOT ->n<1K>; B.IOT ->t<1K>; B.IOT ->u<1K>; B.IOT ->m<1K>; B.IOT last, ->n<1K>"],
  ["TSTORE <U8>, T#3, T#2, T#1, [a0], ->D", "BSTART.TSTORE U8; B.IOT t#3, t#2; B.IOT t#1, last; B.IOR [a0]; B.IOD ->d"],
  ["TMOV NZ2ZN, <FP16>", "BSTART.TMOV FP16; B.DATR NZ2ZN"],
  ["TMOV <Max, NZ2ZN, FP16>", "BSTART.TMOV FP16; B.DATR NZ2ZN, Max"],
  ["MAMULB.ACC <K:3, N:2, M:1, FP16, E5M2> T#2, T#1, acc, ->ACC<1KB>",
   "BSTART.TMATMUL.ACC FP16; B.DATR E5M2; C.B.DIMI 1, ->lb0; C.B.DIMI 2, ->lb1; C.B.DIMI 3, ->lb2; B.IOT t#2, t#1, last, ->acc<1KB>"],
  ["ACCCVT NZ2ND <Col:2, Row:1, FP32, S8, RTZ, Sat> ACC, [a0], ->T<1KB>, U<256B>",
   "BSTART.ACCCVT FP32; B.DATR NZ2ND, S8, RTZ, sat; C.B.DIMI 1, ->lb0; C.B.DIMI 2, ->lb1; B.IOT ->t<1KB>; B.IOT last, ->u<256B>; B.IOR [a0]"],
  ["MGATHER.MASK <Row:1, Col:2, U8>", "BSTART.TMA MGATHER.MASK, U8; C.B.DIMI 2, ->lb0; C.B.DIMI 1, ->lb1"],
  ["TEXP <Col:3, ValidRow:2, ValidCol:1, FP32>", "BSTART.TEPL TEXP, FP32; C.B.DIMI 1, ->lb0; C.B.DIMI 2, ->lb1; C.B.DIMI 3, ->lb2"],
  ["TEXP <Row:2, Col:3, FP32>", "BSTART.TEPL TEXP, FP32; C.B.DIMI 3, ->lb0; C.B.DIMI 2, ->lb1"],
  ["TEXP <LB2:3, FP32>", "BSTART.TEPL TEXP, FP32; C.B.DIMI 3, ->lb2"],
  ["n = 8; TCVT <LB0:2*n, LB1:m, FP32, FP16, NONE>; m = 4", "BSTART.TEPL TCVT, FP32; B.DATR FP16; C.B.DIMI 16, ->lb0; B.DIM zero, 4, ->lb1"],
  ["f = 4; BSTART.TMA f, U8; BSTART.CUBE g, U8; g = 1", "BSTART.TMA MGATHER, U8; BSTART.CUBE TMATMUL.BIAS, U8"],
])("%s", (line, expanded) => {
  for (const dialect of ["manual", "llvm"]) {
    expect(hexOf(line, ".text", { dialect })).toBe(
      hexOf(expanded, ".text", { dialect }),
    );
  }
});

// biome-ignore format: a table
test.each([
  ["manual", "TCMP.EQ <FP16>", "BSTART.TEPL TCMP, FP16"],
  ["manual", "TCMPS.GE <FP16, Zero>", "BSTART.TEPL TCMPS, FP16; B.DATR Zero, GE"],
  ["manual", "TADDSC <S16>, T#1, [a0], T#2.reuse, ->T<2KB>", "BSTART.TEPL TADDSC, S16; B.IOT t#1, t#2.reuse, last, ->t<2KB>; B.IOR [a0]"],
  ["manual", "THISTOGRAM <U16, U32, Byte1, Null>", "BSTART.TEPL THISTOGRAM, U16; B.DATR U32, Max"],
  ["manual", "B.DATR U32, Byte2, Null", "B.DATR U32, Min"],
  ["manual", "ACCCVT.NORM.canon <FP32> ACC", "BSTART.ACCCVT FP32; B.DATR NORM.canon"],
  ["llvm", "ACCCVT NZ2DN.canon, <FP32, FP16> ACC", "BSTART.ACCCVT FP32; B.ARG NZ2DN.canon; B.DATR FP16"],
  ["llvm", "TTRANS <FP16>", "BSTART.TEPL 29, FP16"],
])("in %s, %s", (dialect, line, expanded) => {
  expect(hexOf(line, ".text", { dialect })).toBe(
    hexOf(expanded, ".text", { dialect }),
  );
});

// biome-ignore format: a table
test.each([
  ["TAND «<LB0:1>»", "operand", "TAND needs a data type in `<>`: S64, S32, S16, S8, U64, U32, U16, or U8"],
  ["«TADD» T#1, T#2", "operand", "needs a data type"],
  ["TADD <«fp8»>", "operand", "`fp8` is not a data type: expected HiF8, E4M3, or E5M2"],
  ["TADD <«i32»>", "operand", "expected S32 or U32"],
  ["TADD <«fp24»>", "operand", "expected FP64, FP32, TF32"],
  ["BSTART.TLOAD «e3m4»", "operand", "expected HiF8, E4M3, or E5M2"],
  ["TADD <FP16, «FP32»>", "operand", "TADD takes no second type"],
  ["TCVT <FP16, FP32, «S8»>", "operand", "the second type is given twice"],
  ["TADD <FP16, «RNE»>", "operand", "TADD takes no rounding mode"],
  ["TADD <FP16, «Byte1»>", "operand", "TADD takes no byte number"],
  ["TADD <FP16, «One»>", "operand", "Zero, Max, Min, or Null"],
  ["TSTORE <FP16, «Zero»>", "operand", "TSTORE takes no padding"],
  ["THISTOGRAM <U32, U32, Byte1, «Zero»>", "operand", "pads nothing"],
  ["TADD.«ND2NZ» <FP16>", "operand", "TADD takes no layout change"],
  ["TADD.«FP16» <LB0:1>", "operand", "belongs in the `<>`"],
  ["TADD «x», <FP16>", "operand", "expected `<` after TADD"],
  ["TLOAD.«NZ2ND» <FP16>", "operand", "TLOAD takes NORM, ND2NZ, ND2ZN, DN2NZ, or DN2ZN, not NZ2ND"],
  ["TLOAD.«ND2NZ.canon» <FP16>", "operand", "TLOAD takes no `.canon`"],
  ["TLOAD.ND2NZ «ND2ZN», <FP16>", "operand", "the layout change is given twice"],
  ["TCMP.«LTU» <FP16>", "operand", "EQ, NE, LT, GT, LE, or GE"],
  ["TMATMUL.«SUM» <FP16>", "operand", "BIAS or ACC"],
  ["TADD <«M»:1, FP16>", "operand", "LB0 (ValidCol), LB1 (ValidRow, Row), or LB2 (Col)"],
  ["ACCCVT <«LB2»:1, FP32>, ACC", "operand", "LB0 (Row) or LB1 (Col)"],
  ["TADD <LB0:«-1», FP16>", "range", "from 0 to 65535"],
  ["TMATMUL <FP16>, T#2, T#1, «ACC»", "operand", "TMATMUL does not read ACC"],
  ["TLOAD <FP16>, [a0, «zero»], ->T<1KB>", "operand", "`zero` is a gap"],
  ["ACCCVT <FP32>, «->T<1KB>»", "operand", "expected `ACC` before `->`"],
  ["ACCCVT <FP32>, ACC, «ACC»", "operand", "ACC is given twice"],
  ["TLOAD <FP16>, ->T<«a1»>", "operand", "cannot come from a register"],
  ["B.IOT last, ->T<«a1»>", "operand", "cannot come from a register"],
  ["TLOAD <FP16>, ->u«<>»", "operand", "a power of two from 32B to 512KB"],
  ["B.IOT ->u«<>»", "operand", "a power of two from 32B to 512KB"],
  ["B.IOD d#1, «d#2», ->d", "operand", "at most one dependency in the manual dialect"],
  ["«TGATHER» <FP16>", "instruction", "`TGATHER` is an operation of the llvm dialect"],
  ["BSTART.TEPL «TGATHER», FP16", "operand", "`TGATHER` is an operation of the llvm dialect"],
  [".dialect llvm; «TCMP.EQ» <FP16>", "instruction", "`TCMP` is an operation of the manual dialect"],
  [".dialect llvm; BSTART.TEPL «TREM», FP16", "operand", "`TREM` is an operation of the manual dialect"],
  [".dialect llvm; ACCCVT «NORM.canon» <FP32> ACC", "operand", "only as `B.ARG NZ2DN.canon`"],
  [".dialect llvm; B.DATR «NZ2DN.canon»", "operand", "only as `B.ARG NZ2DN.canon`"],
  [".dialect llvm; B.ARG «NORM.canon»", "operand", "only as `NZ2DN.canon`"],
  ["BSTART.TMA «TADD», FP16", "operand", "a movement such as TLOAD"],
  ["BSTART.CUBE «COND», FP16", "A9.2", "a CUBE block only falls through"],
  ["BSTART.TMATMUL FP16, «DIRECT», x", "A9.2", "a CUBE block only falls through"],
  ["BSTART.TEPL TADD, FP16, «RET»", "tile-operation", "a TEPL block only falls through"],
])("%s", expectError);

test("each instruction leads back to its part of the line", () => {
  const text = "ACCCVT.NZ2ND <LB0:300, FP32, S8, sat>, ACC, [a0], ->T<1KB>";
  const sourceAt = sourceFinder(text);
  const { inputs, output } = sideBytes;

  expect(
    [0, inputs, 4 + inputs, 4 + output, 8, 12 + output, 16 + inputs].map(
      sourceAt,
    ),
  ).toEqual([text, "FP32", "NZ2ND", "S8", "LB0:300", "->T<1KB>", "a0"]);
});

test("any jumble of parts gives an object, or errors within the line", () => {
  const oneOf = (words) => fc.constantFrom(...words.split(" "));
  const mnemonic = oneOf("TLOAD TLOAD. ACCCVT.NORM.canon TCMP.LT THISTOGRAM");
  const setting = oneOf("U32 FP32 fp8 Col:1 LB0:a0 Byte1 Zero sat NZ2ND 1");
  const operand = oneOf("ACC NORM T#1 D#1 [a1] [] -> ->T<1KB> U<> D <>");
  const few = (part) => fc.array(part, { maxLength: 3 });

  fc.assert(
    fc.property(mnemonic, few(setting), few(operand), (name, list, rest) => {
      const text = `${name} <${list.join(", ")}> ${rest.join(" ")}`;
      const { object, diagnostics } = run(text);

      expect(diagnostics.length > 0).toBe(object === undefined);
      for (const { labels } of diagnostics)
        expect(labels[0].location.line).toBe(1);
    }),
    { seed: 1, numRuns: caseCount(100, 1000) },
  );
});

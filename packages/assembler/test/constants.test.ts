import { expect, test } from "vitest";
import { expectError, hexOf } from "./assembled.ts";

test.each([
  ["%f32(1)", 0x3f800000n],
  ["%F32( -inf )", 0xff800000n],
  ["%f32(4.0) >> 12", 0x40800n],
  ["%f16(18) | %f16(-1) << 16", 0xbc004c80n],
  ["%bf16(0x1.8p1)", 0x4040n],
  ["%f64(-2.5e-1)", 0xbfd0000000000000n],
  // Just above the tie 1 + 2^-24, which is what a double would hold.
  ["%f32(1.00000005960464477539062500001)", 0x3f800001n],
])("%s is the bits of a float", (text, bits) => {
  expect(hexOf(`.quad ${text}`)).toBe(hexOf(`.quad ${bits}`));
});

test("lines that differ only in a float's digits differ in their bytes", () => {
  const lines = (...values) =>
    values.map((each) => `hl.liu ${each}, ->t\n`).join("");
  const floats = ["1e+1", "1e+2", "2", "4", "inf", "nan"];
  expect(hexOf(lines(...floats.map((each) => `%f32(${each})`)))).toBe(
    hexOf(
      lines(
        0x41200000,
        0x42c80000,
        0x40000000,
        0x40800000,
        0x7f800000,
        0x7fc00000,
      ),
    ),
  );
});

test.each([
  ["2 * ROWS * 64", "2KB"],
  ["BYTES", "512B"],
  ["(BYTES)", "512B"],
  ["1 << 12", "4KB"],
  ["4096", "4KB"],
  ["0x100", "256B"],
  ["8", "4KB"],
  ["ROWS - ROWS", "0B"],
])("the size <%s> is %s", (size, word) => {
  const source = (size) =>
    `ROWS = 16; BYTES = 512\nB.IOT last, ->t<${size}>\nVPAR body, ->U<${size}>, S<${size}>\n`;
  expect(hexOf(source(size))).toBe(hexOf(source(word)));
});

test("a size follows its symbol from line to line", () => {
  const line = (size) => `B.IOT last, ->t<${size}>\n`;
  expect(
    hexOf(
      `n = 256\n${line("n")}n = 512\n${line("n")}${line("2*512")}${line("4*512")}`,
    ),
  ).toBe(hexOf(["256B", "512B", "1KB", "2KB"].map(line).join("")));
});

test("li takes a 48-bit form in a block, and none in a body", () => {
  const source = (inBlock, inBody) =>
    `BSTART.STD; ${inBlock}, ->t; BSTOP; body: ${inBody}, ->t`;
  expect(hexOf(source("li 0x12345", "li 0x12345"))).toBe(
    hexOf(source("hl.lis 0x12345", "l.addli zero, 0x12345")),
  );
});

test.each([
  [".word «-%f32(1.5)»", "syntax", "put the sign inside"],
  ["li «1.5», ->a0", "syntax", "as in `%f32(1.5)`"],
  [".word «%f32(1/3)»", "syntax", "takes one number"],
  [".half «%f16(65520)»", "syntax", "too large for `%f16`"],
  ["TLOAD <FP16>, ->T<«3 * 100»>", "operand", "this is 300 bytes"],
  ["n = 8; TLOAD <FP16>, ->T<«n»>", "operand", "this is 8 bytes"],
  ["B.IOT last, ->T<«later»>; later = 256", "operand", "known by this line"],
])("%s is refused", expectError);

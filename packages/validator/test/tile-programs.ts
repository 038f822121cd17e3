/** A small program that has tiles and ACC to work on, and the statements that use them. */

export const size = "LB0:16, LB1:16";
const factors = [
  `TLOAD.ND2NZ <${size}, FP16>, [a0], ->M<512B>`,
  `TLOAD.ND2ZN <${size}, FP16>, [a0], ->N<512B>`,
];
export const product =
  "TMATMUL <M:16, N:16, K:16, FP16>, M#1.reuse, N#1.reuse, ->ACC<1KB>";
export const sum =
  "TMATMUL.ACC <M:16, N:16, K:16, FP16>, M#1.reuse, N#1.reuse, ACC, ->ACC<1KB>";
export const moveOut = "ACCCVT NZ2ND, <Row:16, Col:16, FP32>, ACC, ->T<1KB>";
export const load = (type) => `TLOAD <${size}, ${type}>, [a0], ->T<1KB>`;

/** s0 is the number of arguments, s1 counts a loop, and s2 is a number of rows. */
export function program(lines) {
  return [
    ".globl _start",
    "_start: BSTART.STD",
    "ldi [sp, 0], ->s0",
    "subi s0, 1, ->s0",
    "addi zero, 16, ->s2",
    "addtpc zeros, ->t",
    "addi t#1, %tpcrel_lo(zeros), ->a0",
    ...factors,
    product,
    load("FP32"),
    load("FP32"),
    ...lines,
    "BSTART.SYS",
    "addi zero, 93, ->a7",
    "acrc 1",
    ".bss",
    "zeros: .zero 4096",
  ].join("\n");
}

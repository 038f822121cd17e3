import { describe, expect, it } from "vitest";
import { run } from "../src/index.ts";

const memory = 16 << 20;
const engines = ["reference", "fast"];
const data = "\n.bss\n.p2align 4\nx: .zero 8 << 20\ntop:";

describe.each(engines)("in the %s engine", (engine) => {
  const call = (text, ...words) =>
    run({
      files: [{ name: "f.s", contents: `f: ${text}${data}` }],
      call: "f",
      arguments: words,
      engine,
      memory,
    });
  const errorsOf = ({ diagnostics }) =>
    diagnostics.map(({ code, message }) => `${code}: ${message}`);
  const overflow = [expect.stringMatching(/^memory: the stack has overflowed/)];
  const unmapped = [expect.stringMatching(/^memory: .*nothing is there/)];

  /** Makes a0 frames of a1 bytes, and writes only a zero to each. */
  const frames = (move) => `BSTART; mv sp, ->s0
    1: BSTART; ${move}
    BSTART COND, 1b; sdi zero, [sp, 0]; subi a0, 1, ->a0; setc.ne a0, zero
    BSTART; mv s0, ->sp; ret`;

  it.each([
    "sub sp, a1, ->sp",
    "sub sp, a1, ->t; andi t#1, -16, ->sp",
    "sub sp, a1, ->a2; BSTART; mv a2, ->sp",
  ])("the stack grows to the end of memory by `%s`", (move) => {
    expect(errorsOf(call(frames(move), 3800, 4096))).toEqual([]);
    expect(errorsOf(call(frames(move), 4200, 4096))).toEqual(overflow);
  });

  it.each([
    "sub sp, a1, ->sp",
    "mv sp, ->u; sub u#1, a1, ->a2; mv a2, ->sp",
    "sub s0, a1, ->sp",
  ])("one frame cannot step into the data by `%s`", (move) => {
    expect(errorsOf(call(frames(move), 1, 15 << 20))).toEqual([]);
    expect(errorsOf(call(frames(move), 1, 20 << 20))).toEqual(overflow);
  });

  it.each(["top", "top + 0x10000"])("a program may move sp to %s", (top) => {
    const text = `BSTART; la ${top}, ->sp; ${frames("sub sp, a1, ->sp")}`;
    expect(errorsOf(call(text, 2000, 4096))).toEqual([]);
  });

  // The last access starts a0 bytes below the end of the data.
  it.each([
    [8, "BSTART; ldi [a1, 0], ->t"],
    [8, "BSTART; sdi zero, [a1, 0]"],
    [8, "BSTART; li 8, ->a2; MSET [a1, zero, a2]"],
    [64, "TLOAD <LB0:64, U8>, [a1], ->T<1KB>"],
    [64, "MPAR body, <LB0:64>, [a1]"],
  ])("an access of %i bytes ends with the data: %s", (size, access) => {
    const text = `BSTART; la top + 4095, ->s0; srli s0, 12, ->t; slli t#1, 12, ->s0
      addi a0, 2000, ->s1
      1: BSTART; sub s0, s1, ->a1; ${access}
      BSTART COND, 1b; subi s1, 1, ->s1; setc.ge s1, a0
      ret
      .section .text.body
      body: v.sb zero.ub, [ri0.ud, lc0.uh]; BSTOP`;
    expect(errorsOf(call(text, size))).toEqual([]);
    expect(errorsOf(call(text, size - 1))).toEqual(unmapped);
  });

  it("a mapping is there from mmap until munmap", () => {
    const text = (last) => `BSTART.SYS
      li 0, ->a0; li 4096, ->a1; li 3, ->a2; li 0x22, ->a3; li 222, ->a7; acrc 1
      BSTART.SYS; mv a0, ->s0; li ${last}, ->a7; acrc 1
      BSTART; sdi a1, [s0, 0]; ret`;
    const [munmap, mprotect] = [215, 226];
    expect(errorsOf(call(text(mprotect)))).toEqual([]);
    expect(errorsOf(call(text(munmap)))).toEqual(unmapped);
  });
});

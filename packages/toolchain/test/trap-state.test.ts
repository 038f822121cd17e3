import { describe, expect, it } from "vitest";
import { formatDiagnostic } from "../src/index.ts";
import { runTuned } from "../src/run.ts";

const program = (text) => `.globl _start
_start: BSTART.STD CALL, outer, ra=1f
1: BSTART.STD DIRECT, 1b
outer: FENTRY [ra ~ ra], sp!, 16
  BSTART.STD CALL, inner, ra=1f
1: FRET.STK [ra ~ ra], sp!, 16
${text}`;

/** Stores 256 bytes of `word` into a frame of 256, whose last 8 hold ra. */
const overrun = (word) =>
  program(`inner: FENTRY [ra ~ ra], sp!, 256
  BSTART.STD
  addtpc %tpcrel_hi(words), ->t
  addi t#1, %tpcrel_lo(words), ->a0
  TLOAD <LB0:64, LB1:1, U32>, [a0], ->T<256B>
culprit: TSTORE <LB0:64, LB1:1, U32>, T#1, [sp]
victim: FRET.STK [ra ~ ra], sp!, 256
  .data
words: .rept 32
  .quad ${word}
  .endr`);

describe.each(["fast", "reference"])("on the %s engine", (engine) => {
  function stop(contents, options) {
    const files = [{ name: "k.s", contents }];
    const result = runTuned({ files, engine, ...options }, { hotAfter: 0 });
    return { ...result, ...result.diagnostics.at(-1) };
  }

  it("a trap shows the block's bindings, the registers and the stack", () => {
    const trap = stop(
      program(`inner: BSTART.STD
  addi zero, 20, ->a1
  TLOAD <LB0:16, LB1:4, FP32>, [sp], ->T<256B>
  BSTART.MPAR
  B.DIM a1, 1, ->lb0
  B.IOT [t#1], last, ->u<512B>
  B.IOR [a1], [a2]
  B.TEXT body
  BSTART.STD RET
  setc.tgt ra
  BSTOP
body: v.lwi [ri0.ud, lc0<<2, 0], ->vt.w
  BSTOP`),
      { check: false, arguments: ["x".repeat(256)] },
    );
    const { block, registers, stack } = trap.state;

    expect(block).toMatchObject({
      kind: "MPAR",
      source: { file: "k.s", line: 10 },
      bounds: { lb0: 21 },
      registers: [
        { formal: "ri0", name: "a1", value: "0x14" },
        { formal: "ro0", name: "a2", value: "0x0" },
      ],
      tiles: [
        {
          formal: "ta",
          name: "t#1",
          size: 256,
          producer: { source: { line: 9 } },
        },
        { formal: "to", name: "->u", size: 512 },
      ],
    });
    expect(Object.keys(registers)).toHaveLength(23 + 8);
    expect(stack.map(({ source }) => source.line)).toEqual([18, 5, 2]);

    const text = formatDiagnostic(trap);
    expect(text).toMatch(/^error\[memory\]: cannot load 4 bytes at 0x14/);
    expect(text).toContain("ri0 = a1 = 0x14, ro0 = a2 = 0x0");
    expect(text).toContain("ta = t#1: 256 B, 4x16 FP32 in ND, from inner+0x8");
    expect(text).toMatch(
      /registers: sp = 0x\w+, a1 = 0x14, ra = 0x\w+, the rest are 0/,
    );
    expect(text).toMatch(/#1 0x\w+ \(outer\+0x4\) at k.s:5\n.*#2 .*\(_start\)/);
  });

  it("a recursion takes one line of the stack", () => {
    const limit = stop(
      program(`inner: FENTRY [ra ~ ra], sp!, 16
  BSTART.STD CALL, inner, ra=1f
1: FRET.STK [ra ~ ra], sp!, 16`),
      { maxBlocks: 3 + 2 * 5 },
    );
    expect(formatDiagnostic(limit)).toMatch(
      /#1 to #5 .*inner\+0x4.*\n.*#6 .*outer/,
    );
  });

  describe("a TSTORE over the saved ra", () => {
    it("traps at the return, and the trace shows who wrote the slot", () => {
      const { code, message, state } = stop(overrun("0x3f8000003f800000"));
      expect(code).toBe("bad-target");
      expect(message).toContain("goes to 0x3f8000003f800000");
      expect(state.block).toMatchObject({ kind: "FRET.STK", symbol: "victim" });

      // The frame is closed again, so the slot is just below sp.
      const slot = Number(state.registers.sp) - 8;
      expect(state.stackNote).toContain(
        `saved at 0x${slot.toString(16)} is now 0x3f8000003f800000`,
      );

      const writers = [];
      const covers = ({ to, address, bytes }) =>
        to === "memory" &&
        slot >= address &&
        slot < Number(address) + bytes.length / 2;
      stop(overrun("0x3f8000003f800000"), {
        onTrace: ({ symbol, writes }) =>
          writes.some(covers) && writers.push(symbol),
      });
      expect(writers).toEqual(["inner", "culprit"]);
    });

    it("that makes the program loop is stopped by a limit, at a known block", () => {
      // 3 blocks lead to `inner`, and each round of it has 5.
      const limit = stop(overrun("inner"), { maxBlocks: 3 + 5 * 100 + 4 });

      expect([limit.ending, limit.code]).toEqual(["limit", "max-blocks"]);
      expect(limit.state.block).toMatchObject({
        kind: "FRET.STK",
        symbol: "victim",
      });
      expect(limit.state.stackNote).toContain("where no call returns");
    });
  });
});

it.each([
  ["no frame", "BSTART.STD", 1],
  ["a frame", "FENTRY [ra ~ s0], sp!, 16", 1],
  ["a call", "BSTART.STD CALL, last, ra=last", 2],
])("the stack ends at a handler with %s", (_, opening, frames) => {
  const contents = `.globl _start
    _start: BSTART.SYS; la handler, ->a0; ssrset a0, EVBASE_ACR0
      BSTART.STD CALL, leaf, ra=1f
    1: BSTART.STD; ldi [zero, 0], ->a0
    leaf: BSTART.STD RET; setc.tgt ra
    handler: ${opening}
    last: BSTART.SYS; ssrset zero, EVBASE_ACR0; ebreak 0`;
  const files = [{ name: "k.s", contents }];
  const { diagnostics } = runTuned({ files, bareMetal: true }, {});

  expect(diagnostics.at(-1).state.stack).toHaveLength(frames);
});

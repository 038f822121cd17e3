import { describe, expect, it } from "vitest";
import { assembleLine, disassembleLine } from "./text.ts";

describe("other spellings", () => {
  it.each([
    ["ADD R2 R3 ->FP", "add a0, a1, ->s0"],
    ["C.BSTART", "C.BSTART.STD FALL"],
    ["BSTART RET", "BSTART.STD RET"],
    ["BSTART.PAR", "BSTART.VPAR VS16"],
    ["BSTART.MTC VS8", "BSTART.MPAR VS8"],
    ["BSTART.TMA TLOAD, INT32", "BSTART.TLOAD S32"],
    ["B.IOR a0, a1, ->a2", "B.IOR [a0, a1], [a2]"],
    ["B.IOR , ->a3", "B.IOR [], [a3]"],
    ["B.IOT [t#1, u#2], last ->t<4KB>", "B.IOT t#1, u#2, last, ->t<4KB>"],
    ["B.CATR dr, trap", "B.CATR trap, dr"],
    ["C.B.DIM 64, ->LB0", "C.B.DIMI 64, ->lb0"],
    ["setret .+8", "setret .+8, ->ra"],
    ["ssrget 0, ->t", "ssrget TP, ->t"],
    ["dsb 15, 3", "fence.d iorw, rw"],
    ["lui 0xfffff, ->t", "lui -1, ->t"],
    ["andi a0, 0xfffffffffffffff0, ->t", "andi a0, -16, ->t"],
    ["C.BSTART.AUX", "C.BSTART.SYS FALL"],
    ["bstart.aux fall", "BSTART.SYS FALL"],
    ["l.add tb, to1, ->t.d, nosat", "v.add tb.sd, to1.sd, ->t.d"],
    ["v.ldi.local [to1.sd, 8], ->vt.d", "v.ldi.local [to1, 8], ->vt.d"],
    ["v.ldi.local [to1.ud, 8], ->vt.d", "v.ldi.local [to1.ud, 8], ->vt.d"],
    ["v.fexp vt#1.fs, ->vt.w, RNONE, nosat", "v.fexp vt#1.fs, ->vt.w"],
    ["l.addi ri0.ud, 0, ->t.d", "v.addi ri0.ud, 0, ->t.d"],
  ])("%s is %s", (written, printed) => {
    expect(disassembleLine(assembleLine(written))).toBe(printed);
  });
});

describe("dialects", () => {
  // add is 0000101, a0 is 2, and SrcRType is bits 26:25.
  it("code the absence of a modifier as 0 or as 3", () => {
    expect(assembleLine("add a0, a0, ->a0", "manual")).toBe("05012100");
    expect(assembleLine("add a0, a0, ->a0", "llvm")).toBe("05012106");
  });

  it("have their own forms", () => {
    expect(assembleLine("L.BSTOP", "manual")).toBe("0f00000001000000");
    expect(assembleLine("L.BSTOP", "llvm").message).toContain(
      "of the manual dialect",
    );
  });
});

describe("a statement that is no instruction", () => {
  it.each([
    ["addi a0, 4096, ->t", "range", "4096", "from 0 to 4095"],
    ["B.DIM zero, -1, ->lb0", "range", "-1", "from 0 to 131071"],
    ["ldi [a0, 4], ->t", "range", "4", "a multiple of 8 from -16384 to 16376"],
    ["setc.eqi a0, 4097", "range", "4097", "shifted left by up to 31"],
    ["sw a0, [a1, a2<<3]", "range", "3", "takes 2 here"],
    ["sw a0, [a1, a2]", "operand", "", "`<<2`"],
    ["addi a0, a1, ->t", "operand", "a1", "a number"],
    ["add a0, t#5, ->t", "operand", "t#5", "a source register"],
    ["cmp.eq a0, a1.neg, ->t", "operand", "a1.neg", ".sw or .uw"],
    ["add a0, a1, ->t, a2", "operand", "a2", "too many"],
    ["BSTART.STD COND", "operand", "", "a label"],
    ["FENTRY [sp ~ s0], sp!, 16", "frame", "sp ~ s0", "a0 (r2) to x3 (r23)"],
    ["B.IOT last, ->u<3KB>", "operand", "3KB", "32B to 512KB"],
    ["v.add vt#1, vt#2.sw, ->vt.w", "operand", "vt#1", "a typed source"],
    ["v.addi ro0.ud, 1, ->vt.d", "operand", "ro0.ud", "cannot read its output"],
    ["v.swi vt#1.uw, [ri0.ud, lc0<<3, 0]", "range", "3", "takes 2 here"],
    [
      "v.icvt.s642s32 vt#1.sd, vt#2.sd, ->vt.w",
      "illegal-instruction",
      "vt#2.sd",
      "no room for a second source",
    ],
    ["frobnicate a0", "instruction", "frobnicate", "unknown instruction"],
    ["c.movi 1, ->ra", "C1", "->ra", "does not write ra"],
    ["BSTART.SYS DIRECT, .+8", "A4.1", "DIRECT", "only falls through"],
  ])("%s", (text, code, at, words) => {
    expect(assembleLine(text)).toEqual({
      code,
      at,
      message: expect.stringContaining(words),
    });
  });
});

describe("the SrcR field of a convert", () => {
  const narrow = "v.icvt.s642s32 vu#1.sd, ->vt.w";
  // Its low five bits are 24:20 of the main word, and its high five 24:20 of the prefix.
  const srcR = (hex) => {
    const bytes = Buffer.from(hex, "hex");
    const [high, low] = [0, 4].map((at) => (bytes.readUInt32LE(at) >> 20) & 31);
    return 32 * high + low;
  };
  const withSrcR = (hex, value) => {
    const bytes = Buffer.from(hex, "hex");
    bytes.writeUInt32LE(bytes.readUInt32LE(0) + ((value >> 5) << 20), 0);
    bytes.writeUInt32LE(bytes.readUInt32LE(4) + ((value & 31) << 20), 4);
    return bytes.toString("hex");
  };

  it("is written as 0 where the types have as many elements", () => {
    expect(srcR(assembleLine(narrow))).toBe(0);
    expect(assembleLine(narrow.replace("->", "zero.sd, ->"))).toBe(
      assembleLine(narrow),
    );
  });

  it.each([95, 9, 127])("is ignored there if it is %i", (value) => {
    expect(disassembleLine(withSrcR(assembleLine(narrow), value))).toBe(narrow);
  });

  it("is a source, `zero` unless written, where the result has twice as many", () => {
    expect(srcR(assembleLine("v.icvt.s162s16x2 vu#1.sh, ->vt.w"))).toBe(95);
    const both = "v.icvt.u162u16x2 vu#1.uh, vt#1.uh, ->vt.w";
    expect(disassembleLine(assembleLine(both))).toBe(both);
  });
});

describe("decoding", () => {
  it("takes c.movi and addtpc into ra for setret", () => {
    expect(disassembleLine("5651")).toBe("c.setret .+10, ->ra");
    expect(disassembleLine("07550000")).toBe("setret .+10, ->ra");
  });

  it("ignores the reserved bits of a RET header", () => {
    expect(disassembleLine("01f04000")).toBe("BSTART.STD RET");
  });

  it("refuses a 16-bit header whose branch would need an offset, and bytes cut short", () => {
    expect(
      ["0010", "0018", "0020", "0501"].map((hex) => disassembleLine(hex)),
    ).toEqual(Array(4).fill(undefined));
  });
});

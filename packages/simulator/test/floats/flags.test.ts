/** What C cannot judge: the 8-bit format, lanes and tiles. */
import { caseCount } from "@linx/test-support/sizes";
import { describe, expect, it } from "vitest";
import {
  build,
  dialects,
  engines,
  exit,
  loadConstant,
  registersOf,
  run,
} from "../scalar/programs.ts";
import { Random, times } from "../scalar/random.ts";
import { differences, flags, modes, randomCase, runnerOf } from "./cases.ts";
import { allFloats, byteFloat, mnemonics, variantsOf } from "./types.ts";

const { NV, DZ, OF, UF, NX } = flags;

describe("single instructions", () => {
  // In e4m3, 0x38 is 1, 0x7e is 448, 0x08 is the least normal number and 0x7f is the NaN.
  // biome-ignore format: a table
  const table = [
    ["fadd.fb",    [0x38n, 0x18n],        "RNE", 0x38n,        NX],      // 1 + 1/16 is a tie
    ["fadd.fb",    [0x38n, 0x18n],        "RUP", 0x39n,        NX],
    ["fadd.fb",    [0x7en, 0x58n],        "RNE", 0x7en,        NX],      // 464 is a tie too
    ["fadd.fb",    [0x7en, 0x60n],        "RNE", 0x7fn,        OF | NX],
    ["fadd.fb",    [0x7en, 0x60n],        "RTZ", 0x7en,        OF | NX],
    ["fadd.fb",    [0x7fn, 0x38n],        "RNE", 0x7fn,        0],
    ["fmul.fb",    [0x08n, 0x30n],        "RNE", 0x04n,        0],       // tiny, but exact
    ["fmul.fb",    [0x08n, 0x37n],        "RNE", 0x08n,        UF | NX], // 15/16 of it needs no rounding to be tiny
    ["fmul.fb",    [0x09n, 0x36n],        "RNE", 0x08n,        NX],      // 63/64 of it is tiny only before rounding
    ["fdiv.fb",    [0x38n, 0x00n],        "RNE", 0x7fn,        DZ],
    ["feq.fb",     [0x7fn, 0x38n],        "RNE", 0n,           0],
    ["feqs.fb",    [0x7fn, 0x38n],        "RNE", 0n,           NV],
    ["fcvt.fh2fb", [0x7c00n],             "RNE", 0x7fn,        NV],
    ["fabs.fs",    [0xff80_0001n],        "RNE", 0x7f80_0001n, 0],
  ].flatMap(([name, operands, mode, value, raised]) => [0, NX].map((before) => ({
    text: `${name} ${operands.map((_, at) => `a${at}`).join(", ")}, ->x0`,
    operands,
    mode: modes.indexOf(mode),
    before,
    expected: { value, flags: raised | before },
  })));

  it.each(dialects)("give what is worked out by hand, in %s", (dialect) => {
    const runOn = runnerOf(
      [...new Set(table.map(({ text }) => text))],
      dialect,
    );
    const expected = table.map((row) => row.expected);

    for (const engine of engines)
      expect(differences(table, runOn(table, engine), expected)).toEqual([]);
  });

  it("on e4m3 are the same on both engines", () => {
    const random = new Random(43);
    const variants = mnemonics.flatMap((mnemonic) =>
      variantsOf(mnemonic, byteFloat, allFloats),
    );
    const cases = times(caseCount(300, 3000), () =>
      randomCase(random, random.pick(variants)),
    );
    const runOn = runnerOf(variants.map(({ text }) => text));

    expect(
      differences(cases, runOn(cases, "fast"), runOn(cases, "reference")),
    ).toEqual([]);
  });
});

describe.each(engines)("on the %s engine", (engine) => {
  const one = 0x3f80_0000n;
  const third = { down: 0x3eaa_aaaan, nearest: 0x3eaa_aaabn };
  const inputs = `${loadConstant(one, "a0")}; ${loadConstant(0x4040_0000n, "a1")}`;

  /** With 1 in a0 and 3 in a1, gives x0 and the flags after some blocks. */
  function after(mode, blocks, bodies = "") {
    const state = BigInt(modes.indexOf(mode)) << 37n;
    const program = build(`
      BSTART.STD; ${inputs}; ${loadConstant(state, "t")}; ssrset t#1, CSTATE
      ${blocks}
      BSTART.STD; ssrget CSTATE, ->x1
      ${exit}
      ${bodies}`);
    const { ending, machine } = run(program, { engine });
    expect(ending).toEqual({ kind: "exit", status: 0 });

    const { x0, x1 } = registersOf(machine);
    return [x0, Number(x1 >> 32n) & 31];
  }

  // Four lanes, of which the first divides 1 by 0 and the last by 3.
  const quotients = "v.icvtf.u162fp32 lc0.uh, ->vt.w; v.fdiv ri0.fs, vt#1.fs";
  const only = (mask) => `l.addi zero.ud, ${mask}, ->p`;
  const sum = "v.rdadd vt#1.uw, ->ro0.d";

  // biome-ignore format: a table
  it.each([
    ["follows the mode",                "RDN", `${only(8)}; ${quotients}, ->vt.w; ${sum}`,      third.down,    NX],
    ["follows the default mode",        "RNE", `${only(8)}; ${quotients}, ->vt.w; ${sum}`,      third.nearest, NX],
    ["puts its own mode first",         "RDN", `${only(8)}; ${quotients}, ->vt.w, RNE; ${sum}`, third.nearest, NX],
    ["has no flag of inactive lanes",   "RNE", `${only(2)}; ${quotients}, ->vt.w; ${sum}`,      one,           0],
    ["has those of all active lanes",   "RNE", `${quotients}, ->vt.w; ${only(2)}; ${sum}`,      one,           DZ | NX],
    ["saturates with the flags",        "RNE", `${only(1)}; ${quotients}, ->vt.w, sat; ${sum}`, 0x7f7f_ffffn,  DZ],
    ["converts to the nearest integer", "RUP", `${only(8)}; ${quotients}, ->vt.w; v.fcvti.fp322s32 vt#1.fs, ->vt.w; ${sum}`, 0n, NX],
    // 1 + 1/2 + 1/3 is 0x3feaaaaa and three quarters of a last place.
    ["reduces in the mode",             "RDN", `${only(14)}; ${quotients}, ->vt.w, RNE; v.rdfadd vt#1.fs, ->ro0.w`, 0x3fea_aaaan, NX],
  ])("a body %s", (_, mode, body, value, raised) => {
    const block = "VSEQ body, <LB0:4>, [a0], ->[x0]";

    expect(after(mode, block, `body: ${body}; BSTOP`)).toEqual([value, raised]);
  });

  it("an atomic block that faults leaves no flag", () => {
    const blocks = `BSTART.FP FALL, fixup; B.CATR atomic
      fdiv.fs a0, a1, ->x0; ldi [zero, 0], ->t
      fixup:`;

    expect(after("RNE", blocks)).toEqual([0n, 0]);
  });

  it("a tile operation uses no mode and sets no flag", () => {
    const blocks = `BSTART.STD; subi sp, 8, ->a2
      TEXPANDS <LB0:1, FP32>, [a0], ->T<512B>
      TDIVS <LB0:1, FP32>, T#1, [a1], ->T<512B>
      TSTORE <LB0:1, FP32>, T#1, [a2]
      BSTART.STD; lwui [a2, 0], ->x0`;

    expect(after("RDN", blocks)).toEqual([third.nearest, 0]);
  });

  it.each([
    "ssrget CSTATE, ->x1",
    "hl.ssrget CSTATE, ->x1",
    "ssrswap zero, CSTATE, ->x1",
    "ebreak 0; handler: BSTART.SYS; hl.ssrget ECSTATE_ACR0, ->x1",
    "ebreak 0; handler: BSTART.SYS; ssrswap zero, ECSTATE, ->x1",
  ])("flags are kept for a program whose one look is `%s`", (look) => {
    const install = look.includes("handler")
      ? "addtpc handler, ->t; addi t#1, %tpcrel_lo(handler), ->t; ssrset t#1, EVBASE_ACR0"
      : "";
    const program = build(`BSTART.SYS; ${inputs}; ${install}
      BSTART.FP; fdiv.fs a0, a1, ->t; fdiv.fs a0, zero, ->t
      BSTART.SYS; ${look}
      ${exit}`);
    const { machine } = run(program, { engine, bareMetal: true });

    expect(Number(registersOf(machine).x1 >> 32n) & 31).toBe(DZ | NX);
  });
});

import { describe, expect, it } from "vitest";
import { build, exit, registersOf, run, settings } from "./programs.ts";

describe.each(settings)("T and U in $dialect on $engine", (setting) => {
  const { dialect, engine } = setting;
  const pushes = (queue, values) =>
    values.map((value) => `c.movi ${value}, ->${queue}`).join("\n");

  function registersAfter(body) {
    const program = build(`BSTART.STD\n${body}\n${exit}`, dialect);
    const { ending, machine } = run(program, { engine });
    expect(ending).toEqual({ kind: "exit", status: 0 });
    return registersOf(machine);
  }

  it("keep their four newest entries over blocks, calls and frames", () => {
    const registers = registersAfter(`
      ${pushes("t", [1, 2, 3])}
      ${pushes("u", [-1, -2, -3, -4, -5])}
      BSTART CALL, callee, ra=back
      callee: FENTRY [ra ~ ra], sp!, 8192
      BSTART.STD
      ${pushes("t", [4, 5])}
      FRET.STK [ra ~ ra], sp!, 8192
      back: BSTART.STD
      c.movr u#1, ->a0
      c.movr u#4, ->a1`);

    expect(registers).toMatchObject({ a0: -5n, a1: -2n });
    expect(registers).toMatchObject({
      "t#1": 5n,
      "t#2": 4n,
      "t#3": 3n,
      "t#4": 2n,
    });
  });

  it("are read before either of two results is pushed, the first first", () => {
    const registers = registersAfter(`
      ${pushes("t", [14, 4])}
      hl.div t#2, t#1, ->t, t`);

    expect(registers).toMatchObject({
      "t#1": 2n,
      "t#2": 3n,
      "t#3": 4n,
      "t#4": 14n,
    });
  });

  it("take nothing from a store, a setc or a write to a register", () => {
    const registers = registersAfter(`
      c.movi 7, ->t
      BSTART.STD COND, 1f
      c.sdi t#1, [sp, -8]
      setc.eq t#1, zero
      addi t#1, 1, ->a0
      1:`);

    expect(registers).toMatchObject({ "t#1": 7n, "t#2": 0n, a0: 8n });
  });

  it("are not needed for a swap, as sources are read before results are written", () => {
    const registers = registersAfter(`
      c.movi 1, ->a0
      c.movi 2, ->a1
      hl.ccat a0, a1, 0, ->a1, a0`);

    expect(registers).toMatchObject({ a0: 2n, a1: 1n });
  });
});

import { describe, expect, it } from "vitest";
import { build, engines, exit, registersOf, run } from "./programs.ts";

describe.each(engines)("on the %s engine", (engine) => {
  const runBlock = (header, instruction) =>
    run(
      build(`
        ${header}
        c.movi 1, ->x0
        ${instruction}
        c.movi 1, ->x1
        BSTART.STD
        c.movi 1, ->x2
        handler: ${exit}`),
      { engine },
    );

  const faults = [
    "ldi [zero, 0], ->x0",
    "hl.ldi.po [zero, 8], ->x0, x1",
    "hl.sdi.pr x0, [zero, 8], ->x1",
    "sb.pcr x0, [0]",
    "addi sp, 1, ->t; swapw [t#1], x0, ->x1",
    "addi sp, 4, ->t; ld.add [t#1], x0, ->x1",
    "addi sp, 1, ->t; lr.h [t#1], ->x1",
    "assert zero",
  ];

  it.each(faults)("`%s` traps, and keeps what came before it", (fault) => {
    const { ending, machine } = runBlock("BSTART.SYS", fault);

    expect(ending.kind).toBe("trap");
    expect(registersOf(machine)).toMatchObject({ x0: 1n, x1: 0n, x2: 0n });
  });

  it.each(faults)("`%s` goes on at the block's fixup", (fault) => {
    const { ending, machine } = runBlock("BSTART.SYS FALL, handler", fault);

    expect(ending).toEqual({ kind: "exit", status: 0 });
    expect(registersOf(machine)).toMatchObject({ x0: 1n, x1: 0n, x2: 0n });
  });

  it("a block that does not fault passes its fixup by", () => {
    const { machine } = runBlock("BSTART.SYS FALL, handler", "assert x0");

    expect(registersOf(machine)).toMatchObject({ x0: 1n, x1: 1n, x2: 1n });
  });

  it.each(["ebreak 0", "c.ebreak 0"])("`%s` stops in place", (instruction) => {
    const { ending, machine } = runBlock("BSTART.STD", instruction);

    expect(ending.finding.code).toBe("breakpoint");
    expect(registersOf(machine)).toMatchObject({ x0: 1n, x1: 0n });
  });

  it("a trace hint does nothing", () => {
    const program = build(`B.HINT TRACE.begin; ${exit}`);

    expect(run(program, { engine }).ending).toEqual({
      kind: "exit",
      status: 0,
    });
  });
});

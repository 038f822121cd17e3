import { describe, expect, it } from "vitest";
import { startSession } from "../src/index.ts";
import { build, engines, exit, registersOf } from "./scalar/programs.ts";

function start(source, options) {
  const { executable, image } = build(source);
  const defaults = { output() {}, hotAfter: 0 };
  return startSession(executable, image, { ...defaults, ...options });
}

/** 1 block, then 100 that each add 1 to a0, then the exit. */
const counting = `BSTART.STD
  addi zero, 100, ->a1
  loop: BSTART.STD COND, loop
  addi a0, 1, ->a0
  setc.ne a0, a1
  ${exit}`;

describe.each(engines)("a session on the %s engine", (engine) => {
  it("runs exactly the blocks that it is asked for", () => {
    const session = start(counting, { engine });
    for (const [blocks, a0] of [
      [0, 0n],
      [1, 0n],
      [7, 7n],
      [60, 67n],
    ]) {
      expect(session.advance(blocks)).toBeUndefined();
      expect(registersOf(session.machine).a0).toBe(a0);
    }
    expect(session.advance(1000)).toEqual({ kind: "exit", status: 0 });
    expect(session.advance(1)).toEqual({ kind: "exit", status: 0 });
    expect(session.machine.blocks).toBe(101);
  });

  it("tells several observers, each for as long as it watches", () => {
    const session = start(counting, { engine });
    const events = [];
    session.advance(5);
    const leave = session.watch({ leaveBlock: () => events.push("first") });
    session.watch({ leaveBlock: () => events.push("second") });
    session.advance(1);
    leave();
    session.advance(1);

    expect(events).toEqual(["first", "second", "second"]);
  });

  const separated = (bound, body) => `BSTART.VPAR
    B.DIM zero, ${bound}, ->lb0
    B.DIM zero, ${bound}, ->lb1
    B.DIM zero, ${bound}, ->lb2
    B.TEXT body
    ${exit}
    body: ${body}
    BSTOP`;

  it.each([
    ["a scalar loop", "BSTART.STD DIRECT, _start", /\(_start\)$/],
    [
      "a body that loops",
      separated(1, "v.add lc0.uh, lc1.uh, ->vt.w; j body"),
      /\(body.*in group 0$/,
    ],
    [
      "a huge block",
      separated(60000, "v.add lc0.uh, lc1.uh, ->vt.w"),
      /\(body.*in group [1-9]\d+$/,
    ],
  ])("can be stopped in %s", (_, source, where) => {
    const session = start(source, { engine, lanes: 2 });
    let polls = 0;
    session.pollWith(() => ++polls === 3);

    const { kind, finding } = session.finish();
    expect(kind).toBe("stopped");
    expect(finding.notes[0]).toMatch(where);
  });
});

describe.each(engines)("the call stack on the %s engine", (engine) => {
  const call = (target) => `BSTART.STD CALL, ${target}, ra=9f\n9:`;
  const fault = "BSTART.STD\n ldi [zero, 0], ->a0";
  const leave = "BSTART.STD RET\n setc.tgt ra\n BSTOP";
  const functionsOf = (session) =>
    session
      .callStack()
      .frames.map((at) => session.functions.entryOf(at))
      .map((entry) => session.machine.image.nameOf(entry));

  it.each([
    ["a leaf", `${fault}\n${leave}`],
    ["a frame", `FENTRY [ra ~ s1], sp!, 48\n${call("other")}\nlabel: ${fault}`],
    [
      "a frame made by hand",
      `BSTART.STD\n subi sp, 32, ->sp\n sdi ra, [sp, 8]\n${call("other")}\n${fault}`,
    ],
    [
      "half of a prologue",
      "BSTART.STD\n subi sp, 32, ->sp\n ldi [zero, 0], ->a0\n sdi ra, [sp, 8]",
    ],
    [
      "a frame that is closed again",
      `FENTRY [ra ~ ra], sp!, 16\nFEXIT [ra ~ ra], sp!, 16\n${fault}`,
    ],
    [
      "a case of a computed jump",
      `FENTRY [ra ~ ra], sp!, 16\n${call("other")}
      BSTART.STD IND\n addtpc %tpcrel_hi(.Lcase), ->t\n addi t#1, %tpcrel_lo(.Lcase), ->t\n setc.tgt t#1
      .Lcase: ${fault}`,
    ],
  ])("leads out of %s", (_, inner) => {
    // `outer` moves sp by an amount that is not known, and keeps the old one in s0.
    const session = start(
      `${call("outer")}${exit}
      outer: FENTRY [ra ~ s0], sp!, 16
      BSTART.STD\n addi sp, 0, ->s0\n subi sp, 100, ->t\n andi t#1, -64, ->sp
      ${call("inner")}${exit}
      other: ${leave}
      inner: ${inner}\n BSTOP`,
      { engine },
    );

    expect(session.finish().finding.code).toBe("memory");
    expect(functionsOf(session)).toEqual(["inner", "outer", "_start"]);
  });

  it("follows a recursion between slices, up to 64 frames", () => {
    const session = start(
      `${call("down")}${exit}\ndown: FENTRY [ra ~ ra], sp!, 16\n${call("down")}${exit}`,
      { engine },
    );
    session.advance(1 + 2 * 2);
    expect(functionsOf(session)).toEqual(["down", "down", "down", "_start"]);

    session.advance(1000);
    expect(session.callStack().frames).toHaveLength(64);
    expect(session.callStack().isCutShort).toBe(true);
  });
});

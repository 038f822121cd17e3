/** A replay starts from a checkpoint, makes the user's edits again, and comes to the same machine. */
import { noBlocks } from "@linx/simulator";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { assign, Debugger, evaluate, numberIn, Scope } from "../src/index.ts";
import { debug, exit, silent, targetOf } from "./programs.ts";

const read = (debugged, text) =>
  numberIn(evaluate(new Scope(debugged), text), debugged.state, 0);
const set = (debugged, target, value) =>
  assign(new Scope(debugged), target, value);

/** With the interpreter, which comes to a safepoint every few blocks. */
const eager = { checkpointInterval: 0, engine: "reference" };

const call = (number, ...values) => `BSTART.SYS
  ${values.map((value, at) => `${/^s\d/.test(value) ? `addi ${value}, 0,` : `li ${value},`} ->a${at}`).join("\n")}
  addi zero, ${number}, ->a7; acrc 1`;
const wait = `BSTART.STD; addi zero, 0, ->s7
  1: BSTART.STD COND, 1b; addi s7, 1, ->s7; setc.lti s7, 40`;

/** Its input is 1, 2, 3 and so on, and its one file has 10, 20, 30 and so on. */
function countingHost() {
  const written = [];
  let last = 0;
  const file = {
    read: (position) => Uint8Array.of(10 * (position + 1)),
    size: () => 9,
    close() {},
  };
  const fileSystem = {
    entry: (path) =>
      path.length > 0 ? { kind: "file", size: 9 } : { kind: "directory" },
    open: () => file,
  };
  return {
    written,
    output: (_, bytes) => written.push(...bytes),
    environment: { input: () => Uint8Array.of(++last), fileSystem },
  };
}

it("holds the heap, open files, input, tiles and system state", () => {
  const host = countingHost();
  const debugged = debug(
    `${call(222, 0, 4096, 3, 0x22, -1, 0)}
    BSTART.STD; addi a0, 0, ->s0; la name, ->s1; addi zero, 77, ->t; ssrset t#1, TP
    ${call(56, -100, "s1", 0)}
    ${call(63, 3, "s0", 1)}
    BSTART.STD; addi s0, 1, ->s2
    ${call(63, 0, "s2", 1)}
    TLOAD <ValidRow:1, ValidCol:8, Col:8, S32>, [s0], ->T<256B>
    ${wait}
    ${call(222, 0, 4096, 3, 0x22, -1, 0)}
    BSTART.STD; addi a0, 0, ->s3; addi a0, 2, ->s4; addi a0, 3, ->s5
    TSTORE <ValidRow:1, ValidCol:8, Col:8, S32>, T#1, [s3]
    ${call(63, 3, "s4", 1)}
    ${call(63, 0, "s5", 1)}
    ${call(64, 1, "s3", 4)}
    ${exit}
    .data
    name: .asciz "file"`,
    { host, ...eager },
  );
  expect(debugged.resume().ending.finding).toBeUndefined();
  debugged.stepBack("block");

  const bytes = debugged.state.memory(Number(read(debugged, "$s3")), 4);
  expect([...bytes]).toEqual([10, 1, 20, 2]);
  expect(read(debugged, "$s0 - $s3")).toBe(4096n);
  expect(read(debugged, "$tp")).toBe(77n);
  expect(host.written).toEqual([10, 1, 20, 2]);
});

/** Counts the blocks and the groups that all its sessions interpret or enter. */
function counted(source, options) {
  const target = targetOf(`.globl _start\n_start:\n${source}`, options);
  const work = { blocks: 0, groups: 0 };
  const load = (host) => {
    const session = target.load(host);
    session.watch({
      focus: noBlocks,
      enterBlock: () => work.blocks++,
      enterGroup: () => work.groups++,
    });
    return session;
  };
  const host = () => silent;
  return { work, target: { ...target, host, load, checkpointInterval: 0 } };
}

describe("a step back does not repeat the run", () => {
  // The size of a slice goes by the clock, and decides where the checkpoints lie.
  beforeEach(() => {
    const clock = vi.spyOn(performance, "now").mockReturnValue(0);
    return () => clock.mockRestore();
  });

  const sum = (groups) => `BSTART.STD; addi zero, 0, ->s0
    MPAR body, <LB0:8, LB1:${groups}, VS8>, ->[s0]
    after: ${exit}
    .section .text.body
    body: v.addi lc1.uh, 0, ->vt.w
    v.rdadd vt#1.sw, ->ro0.d
    BSTOP`;

  it("after many blocks", () => {
    const { work, target } = counted(
      `spin: BSTART.STD COND, spin; addi s0, 1, ->s0; setc.lti s0, 300\n${exit}`,
      { engine: "reference" },
    );
    const debugged = new Debugger(target);
    debugged.resume();

    work.blocks = 0;
    debugged.stepBack("block", 2);
    expect(read(debugged, "$s0")).toBe(299n);
    expect(work.blocks).toBeLessThan(150);
  });

  it.each([
    ["fast", 500],
    ["reference", 30],
  ])("after a long launch on the %s engine", (engine, groups) => {
    const { work, target } = counted(sum(groups), { engine });
    const debugged = new Debugger(target);
    debugged.resume();
    debugged.stepBack("block");

    work.groups = 0;
    debugged.stepBack("group");
    const before = groups - 1;
    expect(read(debugged, "$group")).toBe(BigInt(before));
    expect(read(debugged, "$ro0")).toBe(BigInt(4 * before * (before - 1)));
    debugged.stepBack("block");
    expect(read(debugged, "$blocks")).toBe(1n);
    expect(work.groups).toBeLessThan(20);

    debugged.resume();
    expect(read(debugged, "$s0")).toBe(BigInt(4 * groups * before));
  });
});

it.each(["zero, 1000", "s1, 0"])(
  "a launch that is run in parts does each iteration once, with the bound %s",
  (bound) => {
    const debugged = debug(
      `BSTART.STD; addi zero, 1000, ->s1
      BSTART.MPAR VS8; B.DIM ${bound}, ->lb0; B.IOR [], [s0]; B.TEXT body
      ${exit}
      .section .text.body
      body: v.addi lc0.uh, 0, ->vt.w
      v.rdadd vt#1.sw, ->ro0.d
      BSTOP`,
      { lanes: 8 },
    );
    debugged.resume();
    expect(read(debugged, "$s0")).toBe((999n * 1000n) / 2n);
  },
);

describe("an edit", () => {
  const echo = `BSTART.STD; la byte, ->s1
    before: ${wait}
    ${call(63, 0, "s1", 1)}
    BSTART.STD; lbui [s1, 0], ->t; add t#1, s0, ->t; sbi t#1, [s1, 0]
    ${call(64, 1, "s1", 1)}
    ${wait}
    ${exit}
    .data
    byte: .byte 0`;

  it("replaces the rest of the run, which reads the same input again", () => {
    const host = countingHost();
    const debugged = debug(echo, { host, ...eager });
    debugged.resume();
    debugged.breakpoints.breakAt([debugged.addressOf("before")], true);
    debugged.resumeBackward();
    set(debugged, "$s0", "100");
    debugged.resume();
    expect(host.written).toEqual([1, 101]);

    debugged.stepBack("block");
    expect(read(debugged, "*$s1:u8")).toBe(101n);
    debugged.resumeBackward();
    expect(read(debugged, "$s0")).toBe(0n);
    debugged.resume();
    expect(read(debugged, "*$s1:u8")).toBe(101n);
    expect(host.written).toEqual([1, 101]);
  });

  it("is refused before a change to a file, and after the end", () => {
    const debugged = debug(
      `BSTART.STD; la name, ->s1
      ${call(56, -100, "s1", 0)}
      ${call(57, 3)}
      ${exit}
      .data
      name: .asciz "file"`,
      { host: countingHost() },
    );
    debugged.resume();
    expect(() => set(debugged, "$s0", "1")).toThrow("has ended");
    debugged.stepBack("block", 2);
    expect(() => set(debugged, "$s0", "1")).toThrow("closed a file");
    expect(read(debugged, "$s0")).toBe(0n);
  });
});

it("an observer sees each block once, however the user moves", () => {
  const target = targetOf(`.globl _start\n_start: ${wait}\n${exit}`);
  const seen = [];
  const loadObserved = (host) => {
    const session = target.load(host);
    session.watch({ leaveBlock: () => seen.push(session.machine.blocks) });
    return session;
  };
  const host = () => silent;
  const debugged = new Debugger({ ...target, host, loadObserved, ...eager });

  for (let step = 0; step < 20; step++) debugged.step("block");
  debugged.stepBack("block", 5);
  debugged.step("block");
  expect(debugged.resume().reason).toBe("ended");
  // The block that exits is the 42nd, and is not left.
  expect(seen).toEqual(Array.from({ length: 41 }, (_, at) => at + 1));
});

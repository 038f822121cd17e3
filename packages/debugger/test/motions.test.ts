import { dataTypes, fieldIn, ggpr, registerFields } from "@linx/isa";
import { describe, expect, it } from "vitest";
import { evaluate, Scope } from "../src/index.ts";
import { debug, exit } from "./programs.ts";

const a0 = ({ state }) => state.registers()[ggpr.a0];
const word = (address, kind = "change") => ({
  kind,
  address,
  type: dataTypes.S32,
  count: 1,
});

describe("a recursive function", () => {
  /** triangle(n) = n + triangle(n - 1). Its base case branches to the point that its call returns to. */
  const source = `
    BSTART.STD CALL, triangle, ra=done
    addi zero, 100, ->a0
  done: ${exit}
  triangle: FENTRY [ra ~ s0], sp!, 16
    BSTART.STD COND, join
    addi a0, 0, ->s0
    setc.eq a0, zero
  again: BSTART.STD CALL, triangle, ra=join
    subi a0, 1, ->a0
  join: BSTART.STD
    add a0, s0, ->a0
    FRET.STK [ra ~ s0], sp!, 16`;

  function stoppedAt(label, n) {
    const debugged = debug(source);
    const point = debugged.breakpoints.breakAt(
      [debugged.addressOf(label)],
      true,
    );
    point.condition = () => a0(debugged) === n;
    expect(debugged.resume().reason).toBe("hit");
    return debugged;
  }

  it.each(["triangle", "again"])(
    "is finished from %s, deeper than a backtrace goes",
    (label) => {
      const debugged = stoppedAt(label, 10n);
      debugged.finish();
      expect([debugged.state.address, a0(debugged)]).toEqual([
        debugged.addressOf("join"),
        55n,
      ]);
    },
  );

  it("is stepped over", () => {
    const debugged = stoppedAt("again", 10n);
    while (debugged.state.address !== debugged.addressOf("join"))
      debugged.stepOver("instruction");
    expect(a0(debugged)).toBe(45n);
  });
});

describe("a run of ten million blocks", () => {
  const source = `
    BSTART.STD
    la early, ->s0
    la busy, ->s1
    li 10000000, ->s2
    addi zero, 0, ->a0
  first: swi s2, [s0, 0]
  loop: BSTART.STD COND, loop
    addi a0, 1, ->a0
    swi a0, [s1, 0]
    setc.lt a0, s2
  after: ${exit}
    .data
  early: .word 0
  busy: .word 0`;

  function ended() {
    const debugged = debug(source);
    expect(debugged.resume().reason).toBe("ended");
    return debugged;
  }

  it("is stepped back by blocks", () => {
    const debugged = ended();
    debugged.stepBack("block", 4);
    expect([debugged.state.blocks, a0(debugged)]).toEqual([
      9_999_998,
      9_999_997n,
    ]);
  });

  it("goes back to a store at its start, past stores to the next word", () => {
    const debugged = ended();
    debugged.breakpoints.watch(word(debugged.addressOf("early")));

    expect(debugged.resumeBackward().hits).toMatchObject([
      { before: 0n, after: 10_000_000n },
    ]);
    expect(debugged.state.address).toBe(debugged.addressOf("first"));
    expect(debugged.resumeBackward().reason).toBe("start");
  });
});

describe("a kernel", () => {
  const kernel = (rows) => `
    BSTART.STD
    la squares, ->a1
  launch: MPAR square, <LB0:20, LB1:${rows}, VS8>, [a1]
  after: ${exit}
    .section .text.body
  square: v.mul lc0.uh, lc0.uh, ->vt.w
  store: v.swi vt#1.uw, [ri0.ud, lc0<<2, 0]
    BSTOP
    .data
  squares: .zero 80`;

  it("is stepped by groups in the order of its schedule, and back", () => {
    const debugged = debug(kernel(1), { lanes: 8, schedule: "reverse" });
    const groupAfter = (motion) =>
      debugged[motion]("group") && debugged.state.group()?.number;

    expect(Array.from({ length: 5 }, () => groupAfter("step"))).toEqual([
      undefined,
      2,
      1,
      0,
      undefined,
    ]);
    expect(Array.from({ length: 4 }, () => groupAfter("stepBack"))).toEqual([
      0,
      1,
      2,
      undefined,
    ]);
    expect(debugged.state.address).toBe(debugged.addressOf("launch"));
  });

  it("names the group and the lane that store to a watched word", () => {
    const debugged = debug(kernel(1), { lanes: 8 });
    debugged.breakpoints.watch(word(debugged.addressOf("squares") + 4 * 13));

    const by = { address: debugged.addressOf("store"), group: 1 };
    expect(debugged.resume().hits).toMatchObject([
      { by, lane: 5, before: 0n, after: 169n },
    ]);
  });

  it("cuts many steps back short at a breakpoint", () => {
    const debugged = debug(kernel(1), { lanes: 8 });
    debugged.resume();
    debugged.breakpoints.breakAt([debugged.addressOf("store")]);

    expect(debugged.stepBack("instruction", 100).reason).toBe("hit");
    expect(debugged.state.group().number).toBe(2);
  });

  it("gives the same counts if it goes on from the middle of many groups", () => {
    const [plain, paused] = [debug(kernel(2000)), debug(kernel(2000))];
    paused.breakpoints.breakAt([paused.addressOf("store")], true);
    expect(paused.resume().reason).toBe("hit");

    const cycles = (debugged) =>
      debugged.resume() && debugged.state.systemRegister({ name: "CYCLE" });
    expect(cycles(paused)).toBe(cycles(plain));
  });
});

describe("an interruption", () => {
  const afterPolls = (count) => () => count-- === 0;

  it.each([
    ["a block", "spin: BSTART.STD DIRECT, spin\naddi a0, 1, ->a0\nBSTOP"],
    [
      "a body",
      `VPAR spin, <LB0:64, LB1:4, VS8>\n${exit}\n.section .text.body\nspin: addi zero, 1, ->t\nb.nz spin\nBSTOP`,
    ],
  ])("stops %s that never ends, which can then be stepped", (_, source) => {
    const debugged = debug(source, { isInterrupted: afterPolls(3) });

    expect(debugged.resume().reason).toBe("interrupted");
    expect(debugged.code.nameOf(debugged.state.address)).toMatch(
      /^(spin|_start$|_start\+0x4)/,
    );
    expect(debugged.step("instruction").reason).toBe("arrived");
  });

  it("leaves the program where it was if it was going back", () => {
    let polls = 3;
    const debugged = debug(
      "spin: BSTART.STD DIRECT, spin\naddi a0, 1, ->a0\nBSTOP",
      { isInterrupted: () => polls-- === 0 },
    );
    debugged.resume();
    const before = a0(debugged);

    polls = 0;
    expect(debugged.stepBack("block").reason).toBe("interrupted");
    expect(a0(debugged)).toBe(before);
    debugged.step("block");
    expect(a0(debugged)).toBe(before + 1n);
  });
});

it("shows the flags of a program that never reads them", () => {
  // The first block is always interpreted.
  const debugged = debug(`
    BSTART.STD
    li 0x3ff0000000000000, ->a1
    BSTART.FP
    fdiv.fd a1, zero, ->a2
    ${exit}`);
  debugged.resume();

  const state = evaluate(new Scope(debugged), "$cstate").bits;
  const dividedByZero = 0b10;
  expect(fieldIn(state, registerFields.CSTATE.FFLAGS)).toBe(dividedByZero);
});

it("a tile is a matrix of numbers, whatever its layout", () => {
  const numbers = Array.from({ length: 20 * 18 }, (_, at) => at);
  const debugged = debug(`
    BSTART.STD
    la matrix, ->a0
    TLOAD.ND2ZN <ValidRow:20, ValidCol:18, Col:32, S16, Zero>, [a0], ->U<2KB>
    ${exit}
    .data
  matrix: .short ${numbers}`);
  debugged.resume();

  const [{ name, matrix, elementAt }] = debugged.state.tiles();
  expect([name, matrix.layout, matrix.valid]).toEqual([
    "u#1",
    "ZN",
    { rows: 20, columns: 18 },
  ]);
  expect(
    numbers.map((at) => Number(elementAt(Math.floor(at / 18), at % 18))),
  ).toEqual(numbers);
});

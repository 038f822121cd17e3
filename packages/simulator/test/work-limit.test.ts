/** A limit on blocks bounds all the work of a run. */
import { expect, it } from "vitest";
import { startSession } from "../src/index.ts";
import { build, loadAddress, registersOf } from "./scalar/programs.ts";

/** That of any limit of up to 20,000 blocks. */
const leastWork = 20_000_000;

/** Repeats `code`, with a0 at a word that the body counts in. To be quick, it starts with only `work` left. */
function outcome(code, { work = leastWork, rest = "", ...options }) {
  const { executable, image, symbols } = build(`
    BSTART.STD; ${loadAddress("x", "a0")}
    ${code}
    BSTART.STD DIRECT, _start
    BSTOP
    .section .text.body
    body: l.lwi [ri0.ud, 0], ->t.d
    l.addi t#1.ud, 1, ->t.d
    l.swi t#1.uw, [ri0.ud, 0]
    ${rest}
    BSTOP
    .bss
    x: .zero 1 << 20`);
  const defaults = { output() {}, hotAfter: 0, maxBlocks: 20_000 };
  const session = startSession(executable, image, { ...defaults, ...options });
  const { machine } = session;
  machine.extraWork = leastWork - work;

  const { kind, finding } = session.finish();
  const { blocks, instructions } = machine;
  const groups = Number(machine.memory.load(symbols.get("x"), 4));
  const registers = registersOf(machine);
  return {
    kind,
    message: finding.message,
    blocks,
    instructions,
    groups,
    registers,
  };
}

/** Both engines must stop for the work, and at one place. */
function stopped(code, options) {
  const fast = outcome(code, options);
  expect(fast.message).toContain("more work");
  expect(fast.kind).toBe("limit");
  expect(outcome(code, { ...options, engine: "reference" })).toEqual(fast);
  return fast;
}

const launch = (bounds) => `MSEQ body, <${bounds}>, [a0]`;

it("does not start a grid that it could not finish", () => {
  const huge = launch("LB0:65535, LB1:65535, LB2:65535");
  expect(stopped(huge, { maxBlocks: 10 })).toMatchObject({
    blocks: 1,
    groups: 0,
  });
});

it("lets an ordinary kernel run under a small limit", () => {
  expect(outcome(launch("LB0:4096, LB1:4096"), { maxBlocks: 2 })).toMatchObject(
    {
      message: "stopped after 2 blocks",
      groups: 64 * 4096,
    },
  );
});

it.each([1000, 1001, 1007, 1013])(
  "stops many launches with %i of work",
  (work) => {
    const { groups } = stopped(launch("LB0:64, LB1:4"), { work });
    // A group runs four instructions.
    expect(4 * groups).toBeLessThan(work);
    expect(groups % 4).toBe(0);
  },
);

it.each([5000, 70_000])(
  "stops between groups that loop, with %i of work",
  (work) => {
    const rest = `addi zero, 20, ->t
    1: subi t#1, 1, ->t
    b.ne t#1, zero, 1b`;
    const { groups } = stopped(launch(`LB0:1, LB1:${work / 10}`), {
      work,
      rest,
    });
    // A group runs 45 instructions, and the first block 3.
    expect(groups).toBe(Math.ceil((work - 3) / 45));
  },
);

it.each([70_100, 140_300])(
  "stops small launches that loop, with %i of work",
  (work) => {
    const rest = `addi zero, 200, ->t
    1: subi t#1, 1, ->t
    b.ne t#1, zero, 1b`;
    stopped(launch("LB0:1, LB1:3"), { work, rest });
  },
);

it.each([3000, 3004, 3009])("stops tile blocks with %i of work", (work) => {
  const shape = "<LB0:32, LB1:32, U8>";
  const code = `TLOAD ${shape}, [a0], ->T<1KB>
    MSEQ body, <LB0:1>, T#1, [a0], ->T<1KB>
    TSTORE ${shape}, T#1, [a0]`;
  stopped(code, { work });
});

it("stops scalar code whose blocks are long", () => {
  const code = "addi s0, 1, ->s0\n".repeat(46);
  // A pass has 3 + 46 + 2 instructions.
  expect(stopped(code, { work: 51 * 100 }).blocks).toBe(2 * 100);
});

const call = (number) => `BSTART.SYS; addi zero, ${number}, ->a7; acrc 1`;
const mebibyte = (to) => `lui 256, ->${to}`;

// biome-ignore format: a table
it.each([
  ["MSET",      2 ** 20 / 256, `${mebibyte("a2")}\nMSET [a0, zero, a2]`],
  ["getrandom", 2 ** 20 / 64,  `${mebibyte("a1")}\n${call(278)}`],
  ["munmap",    2 ** 20 / 64,  `${mebibyte("a1")}; addi zero, 0x22, ->a3\n${call(222)}\n${call(215)}`],
  ["TLOAD",     1024 / 256,    "addi zero, 32, ->a1\nTLOAD <LB0:32, LB1:32, U8>, [a0, a1], ->T<1KB>\nTSTORE <LB0:32, LB1:32, U8>, T#1, [a0, a1]"],
])("charges %s for its bytes", (_, charge, code) => {
  const work = 10 * charge + 100;
  const { instructions } = stopped(code, { work });
  expect(work - instructions).toBeGreaterThanOrEqual(4 * charge);
});

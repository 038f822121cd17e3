/** What translated code takes for granted, and programs in which that stops being true. */
import { describe, expect, it, vi } from "vitest";
import { noBlocks } from "../../src/execute/observer.ts";
import { Counter, startSession, statsOf } from "../../src/index.ts";
import { Profile } from "../../src/jit/scalar/regions/profile.ts";
import {
  build,
  exit,
  loadAddress,
  registersOf,
  run,
} from "../scalar/programs.ts";
import { times } from "../scalar/random.ts";

function outcome(program, options) {
  const { ending, machine } = run(program, options);
  return {
    ending: { ...ending, place: ending.place?.address },
    blocks: machine.blocks,
    instructions: machine.instructions,
    registers: registersOf(machine),
  };
}

function agreedOutcome(source, maxBlocks = 100_000) {
  const program = build(source);
  const expected = outcome(program, { engine: "reference", maxBlocks });
  for (const hotAfter of [0, 2, 9])
    expect(outcome(program, { hotAfter, maxBlocks })).toEqual(expected);
  return expected;
}

describe("a check that has passed does not cover", () => {
  // The stack starts in the last page, so a0 is the end of memory.
  const start = "BSTART.STD; hl.ori sp, 4095, ->a0; addi a0, 1, ->a0";
  const last = "ldi [a0, -8], ->t";
  const beyond = "ldi [a0, 0], ->u";
  // Too long to be inlined.
  const move = `move: BSTART.STD RET; addi a0, 8, ->a0; setc.tgt ra
    ${"addi a3, 1, ->a3;".repeat(60)} BSTOP`;

  it.each(
    Object.entries({
      "the next offset": `ldi [a0, -16], ->t; ${last}; ${beyond}`,
      "a wider access": "subi a0, 1, ->a0; lbi [a0, 0], ->t; lhi [a0, 0], ->t",
      "the second of a pair": `${last}; hl.ldip [a0, -8], ->a1, a2`,
      "a store to code": "addtpc 0, ->a0; lwi [a0, 0], ->t; swi t#1, [a0, 0]",
      "a register that has moved": `${last}; addi a0, 8, ->a0; ${last}`,
      "a copy that has moved": `${last}; addi a0, 8, ->a1; ldi [a1, -8], ->t`,
      "a register that was replaced": `${last}; slli a0, 1, ->a0; ${last}`,
      "the top of a frame": `${last}; subi a0, 8, ->sp; FEXIT [a1 ~ a2], sp!, 16`,
      "the other arm of a branch": `${last}
        BSTART.STD COND, 1f; setc.ne a0, zero
        BSTART.STD; ${beyond}
        1: BSTART.STD; ${beyond}`,
      "the next turn of a loop": `${last}
        1: BSTART.STD COND, 1b; ${last}; addi a0, 8, ->a0; setc.ne a0, zero`,
      "a register that a callee has moved": `${last}
        BSTART.STD CALL, move, ra=1f
        1: BSTART.STD; ${last}`,
      "the turn after a call": `${last}
        1: BSTART.STD CALL, move, ra=2f; ${last}
        2: BSTART.STD COND, 1b; setc.ne a0, zero`,
    }),
  )("%s", (_, code) => {
    const { ending } = agreedOutcome(`${start}; ${code}; ${exit}\n${move}`);
    expect(ending.finding.code).toBe("memory");
  });
});

/** Runs `body` with s0 from 0 to 39. Functions follow the exit. */
const counted = (body, functions = "") => `
  BSTART.STD; addi zero, 0, ->s0; addi zero, 0, ->a0
  turn: ${body}
  next: BSTART.STD COND, turn; addi s0, 1, ->s0; setc.lti s0, 40
  ${exit}
  ${functions}`;

/** Sets the target to the entry of `table` that goes up by one every five turns. */
const throughTable = `${loadAddress("table", "u")}
  addi zero, 5, ->t; divu s0, t#1, ->t; ld [u#1, t#1<<3], ->t; setc.tgt t#1`;
const table = `.data; .balign 8; table: .quad ${times(8, (n) => `case${n}`)}`;
const cases = (branch, ending) =>
  times(
    8,
    (n) => `case${n}: BSTART.STD ${branch}; addi a0, ${n}, ->a0; ${ending}`,
  ).join("\n");

describe("translated code follows", () => {
  const programs = {
    "a jump to targets that it has not seen": [
      counted(
        `BSTART.STD IND; ${throughTable}`,
        `${cases("DIRECT, next", "BSTOP")}\n${table}`,
      ),
      5 * 28,
    ],
    "a call of functions that it has not seen": [
      counted(
        `BSTART.STD ICALL; setret next; ${throughTable}`,
        `${cases("RET", "setc.tgt ra; BSTOP")}\n${table}`,
      ),
      5 * 28,
    ],
    "a small function that begins to return elsewhere": [
      counted(
        `BSTART.STD CALL, leaf, ra=next
         elsewhere: BSTART.STD; addi a0, 1, ->a0`,
        `leaf: BSTART.STD COND, 1f; setc.lti s0, 30
         BSTART.STD; ${loadAddress("elsewhere", "ra")}
         1: BSTART.STD RET; setc.tgt ra; BSTOP`,
      ),
      10,
    ],
    "a small function that calls itself": [
      counted(
        "BSTART.STD CALL, down, ra=next; addi s0, 0, ->a1",
        `down: FENTRY [ra ~ ra], sp!, 16
         BSTART.STD COND, 1f; setc.eq a1, zero
         BSTART.STD CALL, down, ra=1f; subi a1, 1, ->a1; addi a0, 1, ->a0
         1: FRET.STK [ra ~ ra], sp!, 16`,
      ),
      (39 * 40) / 2,
    ],
  };

  it.each(Object.entries(programs))("%s", (_, [source, sum]) => {
    const { blocks, registers } = agreedOutcome(source);
    expect(registers.a0).toBe(BigInt(sum));
    agreedOutcome(source, blocks - 23);
  });
});

it("goes on through the relay once there are hundreds of regions", () => {
  // The system register ends a region. Each of 40 turns then adds 210, and 2 for each of 8 lanes.
  const regions = "BSTART.SYS; ssrget TP, ->t; BSTART.STD; addi a0, 1, ->a0;";
  const program = build(
    counted(
      `${regions.repeat(210)}
       BSTART.STD CALL, launch, ra=next`,
      `launch: BSTART.STD; ${"addi a3, 1, ->a3;".repeat(450)}
       BSTART.MPAR; B.DIM zero, 8, ->lb0; B.IOR [], [a0]; B.TEXT body
       BSTART.STD RET; setc.tgt ra; BSTOP
       body: v.addi zero.ud, 2, ->vt.d; v.rdadd vt#1.ud, ->ro0.d; BSTOP`,
    ),
  );
  const { registers } = outcome(program, { hotAfter: 0 });
  expect([registers.a0, registers.a3]).toEqual([40n * 226n, 40n * 450n]);
});

it("counts and sanitizes at once without interpreting a hot loop", () => {
  const { executable, image } = build(`
    BSTART.STD; subi sp, 64, ->a1; addi zero, 1000, ->a0
    1: BSTART.STD COND, 1b; sdi a0, [a1, 0]; subi a0, 1, ->a0; setc.ne a0, zero
    ${exit}`);
  const sanitizer = { report: ({ message }) => expect.fail(message) };
  const session = startSession(executable, image, { sanitizer });
  const counter = new Counter(session);
  let interpreted = 0;
  session.watch(counter);
  session.watch({ focus: noBlocks, enterBlock: () => interpreted++ });
  session.finish();

  expect(statsOf(counter)).toMatchObject({ blocks: 1001, bytesStored: 8000 });
  expect(interpreted).toBeLessThan(100);
});

it.each(["DIRECT, over", "COND, over; setc.eq zero, zero"])(
  "keeps the branch of a long block, %s, after a side exit in its last piece",
  (branch) => {
    const { registers } = agreedOutcome(`
      BSTART.STD ${branch}; ${"addi a0, 1, ->a0;".repeat(900)}
      lui 0x10000, ->t; lwi [t#1, 4], ->t
      BSTART.STD; addi zero, 0, ->a0
      over: ${exit}`);
    expect(registers.a0).toBe(900n);
  },
);

it("translates many short loops only with the time that translation has saved", () => {
  const loop = (turns) => `
    BSTART.STD; li ${turns}, ->a1
1:  BSTART.STD COND, 1b; subi a1, 1, ->a1; setc.ne a1, zero`;
  const count = 80;
  const translationsAfter = (turns) => {
    const spy = vi.spyOn(Profile.prototype, "noteTranslation");
    const source = `${loop(turns)}${loop(60).repeat(count)}${exit}`;
    run(build(source), { hotAfter: 50, maxBlocks: Infinity });
    const { length } = spy.mock.calls;
    spy.mockRestore();
    return length;
  };

  expect(translationsAfter(1)).toBeLessThan(count * 0.75);
  expect(translationsAfter(1_000_000)).toBeGreaterThanOrEqual(count);
});

/** `LINX_SEEDS=5000 npx vitest run sanitizer/engines` tries more kernels. */
import { afterAll, describe, expect, it, vi } from "vitest";
import { Speculation } from "../../../src/jit/lanes/host/speculation.ts";
import { Prover } from "../../../src/observe/sanitizer/proof/prover.ts";
import { Sanitizer } from "../../../src/observe/sanitizer/sanitizer.ts";
import { build, exit, registersOf, run } from "../../scalar/programs.ts";
import { arena, Random, times } from "../../scalar/random.ts";
import { apart, randomKernel } from "./random-kernels.ts";

const seeds = times(Number(process.env.LINX_SEEDS ?? 48), (seed) => seed);
const speculations = vi.spyOn(Speculation.prototype, "run");
afterAll(() => speculations.mockRestore());

function outcome(program, options) {
  const findings = [];
  const { ending, machine, output } = run(program, {
    ...options,
    sanitizer: { report: (finding) => findings.push(finding) },
  });
  const bytes = machine.memory.bytes(BigInt(arena.start), 2 * apart);
  return {
    findings,
    ending: { ...ending, place: ending.place?.address },
    output,
    instructions: machine.instructions,
    registers: registersOf(machine),
    memory: Buffer.from(bytes).toString("base64"),
  };
}

/** What both engines give, and whether each speculation of `body` passes when nothing is proved. */
function agreed(source, options) {
  const program = build(source);
  const expected = outcome(program, { ...options, engine: "reference" });
  expect(outcome(program, { ...options, engine: "fast" })).toEqual(expected);

  const proofs = vi.spyOn(Prover.prototype, "prove").mockReturnValue(undefined);
  speculations.mockClear();
  expect(outcome(program, { ...options, engine: "fast" })).toEqual(expected);
  proofs.mockRestore();

  const body = Number(program.symbols.get("body"));
  // A launch is tried again after a new translation, and its last attempt counts.
  const { calls, results } = speculations.mock;
  const passed = new Map(
    calls.map(([launch], at) => [launch, results[at].value !== undefined]),
  );
  const verdicts = [...passed].flatMap(([launch, verdict]) =>
    launch.body.address === body ? [verdict] : [],
  );
  const codes = expected.findings.map(({ code }) => code);
  return { ...expected, codes, verdicts };
}

describe("the sanitizer gives the same reports on both engines", () => {
  const tally = { passed: 0, rolledBack: 0 };
  const seen = new Set();

  it.each(seeds)("for random kernel %i", (seed) => {
    const random = new Random(seed);
    const lanes = random.pick([2, 4, 16, 64, 64]);
    const schedule = random.pick(["forward", "forward", "reverse", "random:7"]);
    const source = randomKernel(random, lanes, seed % 3 === 2);
    const { codes, verdicts } = agreed(source, { lanes, schedule });

    for (const code of codes) seen.add(code);
    if (verdicts.length > 0) tally[verdicts[0] ? "passed" : "rolledBack"] += 1;
  });

  // Kernels that all passed, or were all interpreted, would prove little.
  afterAll(() => {
    expect(tally.passed).toBeGreaterThan(seeds.length / 4);
    expect(tally.rolledBack).toBeGreaterThan(seeds.length / 4);
    expect([...seen].sort()).toEqual([
      "A7.11",
      "A8.10",
      "A8.12",
      "lane-dependence",
      "unwritten",
    ]);
  });
});

/** RI0 and RI1 are arrays with a word for each iteration. */
const kernel = (kind, body, rows = 32, columns = 256) => `
    BSTART.STD
    lui ${arena.start >> 12}, ->a0
    lui ${(arena.start + apart) >> 12}, ->a1
    BSTART.${kind}
    B.DIM zero, ${columns}, ->lb0
    B.DIM zero, ${rows}, ->lb1
    B.IOR [a0, a1], []
    B.TEXT body
    ${exit}
  body:
    ${body}
    BSTOP`;

const transpose = `
    v.slli lc0.uh, 5, ->vu.w
    v.add vu#1.uw, lc1.uh, ->vu.w
    v.lw [ri1.ud, vu#1.reuse.uw<<2], ->vt.w
    v.addi vt#1.uw, 1, ->vt.w
    v.sw vt#1.uw, [ri1.ud, vu#1.uw<<2]`;

/** Two halfwords in each iteration, the second `distance` bytes after the first. */
const interleaved = (distance) => `
    l.add ri1.ud, lc1.uh<<10, ->t.d
    v.add t#1.ud, lc0.uh<<2, ->vu.d
    v.shi lc0.uh, [vu#1.reuse.ud, 0]
    v.shi lc1.uh, [vu#1.ud, ${distance}]`;

it("finds a strided store that reaches the next iteration's element", () => {
  const { codes, verdicts } = agreed(kernel("MPAR", interleaved(4)));
  expect(codes).not.toEqual([]);
  expect(verdicts).toEqual([false]);
});

it.each([
  ["passes short rows that lie side by side", 6, true],
  ["finds short rows that overlap", 5, false],
])("%s", (_, shift, passes) => {
  const store = `v.sw lc1.uw, [ri1.ud, lc0<<2, lc1.uh<<${shift}]`;
  const { codes, verdicts } = agreed(kernel("MPAR", store, 32, 16));
  expect(codes.length === 0).toBe(passes);
  expect(verdicts).toEqual([passes]);
});

it.each([
  [
    "an update in place",
    "MPAR",
    `
    v.lw [ri1.ud, lc0<<2, lc1.uh<<10], ->vt.w
    v.addi vt#1.uw, 1, ->vt.w
    v.sw vt#1.uw, [ri1.ud, lc0<<2, lc1.uh<<10]`,
  ],
  ["a scatter", "MPAR", transpose],
  ["interleaved stores", "MPAR", interleaved(2)],
  [
    "a histogram",
    "MPAR",
    `
    v.andi lc0.uh, 12, ->vt.d
    v.add ri1.ud, vt#1.ud, ->vt.d
    v.sw.add [vt#1.ud], lc1.uw`,
  ],
  [
    "a sum of rows",
    "MSEQ",
    `
    v.lwi [ri1.ud, lc0<<2, 0], ->vt.w
    v.add vt#1.uw, lc1.uh, ->vt.w
    v.swi vt#1.uw, [ri1.ud, lc0<<2, 0]`,
  ],
])("does not interpret %s", (_, kind, body) => {
  expect(agreed(kernel(kind, body))).toMatchObject({
    codes: [],
    verdicts: [true],
  });
});

it("undoes a launch whose last group races with its first", () => {
  const source = kernel(
    "MPAR",
    `${transpose}
    l.addi lc1.uh, 0, ->t.d
    addi zero, 31, ->t
    b.ne t#1, t#2, 1f
    l.lwi [ri1.ud, 0], ->t.w
1:`,
  );
  expect(agreed(source)).toMatchObject({ codes: ["A8.12"], verdicts: [false] });
});

it("undoes the reductions of a launch that it rolls back", () => {
  const source = kernel(
    "MPAR",
    `v.rdadd lc0.uh, ->ro0.d
    v.swi lc0.uh, [ri1.ud, lc0<<2, 0]`,
    2,
  ).replace("[a0, a1], []", "[a0, a1], [s0]");
  expect(agreed(source)).toMatchObject({
    registers: { s0: 255n * 256n },
    verdicts: [false],
  });
});

it.each([
  [31, 31, ["lane-dependence"]],
  [32, 32, ["lane-dependence"]],
  [63, 63, ["lane-dependence"]],
  [63, 62, []],
  [32, 33, []],
])(
  "follows the mask where lane %i alone loads, and lane 0 stores element %i",
  (lane, element, codes) => {
    const source = kernel(
      "MSEQ",
      `
    v.cmp.eqi lc0.uh, ${lane}, ->p
    v.lwi [ri1.ud, lc0<<2, 0], ->vt.w
    l.subi zero.ud, 1, ->p
    v.cmp.eqi lc0.uh, 0, ->p
    v.swi lc0.uh, [ri1.ud, lc0<<2, ${4 * element}]`,
      1,
    );
    expect(agreed(source)).toMatchObject({
      codes,
      verdicts: [codes.length === 0],
    });
  },
);

it("reports on a group that never ends", () => {
  const source = kernel("MPAR", `v.swi lc0.uh, [ri1.ud, 0]\n1: j 1b`);
  const findings = [];
  const report = (finding) => {
    findings.push(finding.code);
    throw new Error("reported");
  };

  expect(() =>
    run(build(source), { maxBlocks: Infinity, sanitizer: { report } }),
  ).toThrow("reported");
  expect(findings).toEqual(["lane-dependence"]);
});

it("sees little of a scalar loop, and still finds an unwritten read after it", () => {
  const source = `
    BSTART.STD; addi zero, 1000, ->a0
1:  BSTART.STD COND, 1b; subi a0, 1, ->t; addi t#1, 0, ->a0; setc.ne a0, zero
    BSTART.STD; addi zero, 1, ->u
    BSTART.STD; add t#4, u#2, ->a1
    ${exit}`;
  expect(agreed(source).findings).toMatchObject([
    { message: expect.stringContaining("u#2") },
  ]);

  const events = vi.spyOn(Sanitizer.prototype, "enterBlock");
  outcome(build(source), { engine: "fast" });
  expect(events.mock.calls.length).toBeLessThan(20);
  events.mockRestore();
});

/** `LINX_SEEDS=5000 npx vitest run sanitizer/proofs` tries more programs. */
import { seedsFor } from "@linx/test-support/sizes";
import { afterAll, describe, expect, it, vi } from "vitest";
import { Speculation } from "../../../src/jit/lanes/host/speculation.ts";
import { Stubs } from "../../../src/jit/tiles/stub.ts";
import { Prover } from "../../../src/observe/sanitizer/proof/prover.ts";
import { Sanitizer } from "../../../src/observe/sanitizer/sanitizer.ts";
import {
  build,
  exit,
  loadAddress,
  registersOf,
  run,
  start as startSession,
} from "../../scalar/programs.ts";
import { arena, Random, times } from "../../scalar/random.ts";
import { base, computedAddresses } from "./computed-addresses.ts";
import { driftingLaunches } from "./drifting-launches.ts";
import { driftingTiles } from "./drifting-tiles.ts";

const attempts = vi.spyOn(Prover.prototype, "prove");
const speculations = vi.spyOn(Speculation.prototype, "run");
const stubs = vi.spyOn(Stubs.prototype, "add");
afterAll(() => vi.restoreAllMocks());

function outcome(program, { arrays, ...options }) {
  const findings = [];
  const session = startSession(program, {
    ...options,
    policy: { allow: ["runs-once"] },
    sanitizer: { report: (finding) => findings.push(finding), arrays },
  });
  const ending = session.finish();
  const { machine } = session;
  const [first, last] = ["x", "pool"].map((name) => program.symbols.get(name));
  return {
    findings,
    unwritten: arrays?.map(({ start, end }) =>
      times(Math.min(end - start, 512), (at) =>
        session.firstUnwritten(start + at, 1),
      ),
    ),
    ending: { ...ending, place: ending.place?.address },
    instructions: machine.instructions,
    registers: registersOf(machine),
    memory: Buffer.from(
      machine.memory.peek(Number(first), Number(last - first) + 1024),
    ).toString("base64"),
  };
}

/** The codes that both engines report, and whether each attempt at a proof succeeded. */
function agreed(program, options = {}) {
  const expected = outcome(program, { ...options, engine: "reference" });
  attempts.mockClear();
  speculations.mockClear();
  expect(outcome(program, { ...options, engine: "fast" })).toEqual(expected);
  return {
    codes: expected.findings.map(({ code }) => code),
    proofs: attempts.mock.results.map(({ value }) => value),
  };
}

function agreedOn({ source, written }, random) {
  const program = build(source);
  const [start, end] = ["x", "y"].map((name) =>
    Number(program.symbols.get(name)),
  );
  return agreed(program, {
    lanes: random.pick([2, 4, 8, 64]),
    hotAfter: random.pick([0, 0, 1]),
    ...(written && {
      arrays: [{ name: "x", start, end, isUnwritten: true }],
      patches: [{ address: start, bytes: new Uint8Array(written) }],
    }),
  });
}

describe("a launch that drifts into a mistake gets the same reports on both engines", () => {
  /** Of the programs whose first launch had a proof. */
  const lateCodes = new Set();
  let scanned = 0;

  it.each(seedsFor(48, 400))("in random program %i", (seed) => {
    const random = new Random(seed);
    const { codes, proofs } = agreedOn(driftingLaunches(random), random);

    if (proofs[0]) for (const code of codes) lateCodes.add(code);
    if (proofs[0]?.scans.length > 0) scanned += 1;
  });

  afterAll(() => {
    expect(scanned).toBeGreaterThan(0);
    expect([...lateCodes].sort()).toEqual([
      "A8.12",
      "lane-dependence",
      "number-format",
      "out-of-bounds",
      "unwritten",
      "use-after-free",
    ]);
  });
});

describe("a loop of tiles that drifts into a mistake gets the same reports on both engines", () => {
  /** Of the programs in which a block got a stub. */
  const lateCodes = new Set();

  it.each(seedsFor(24, 200))("in random program %i", (seed) => {
    const random = new Random(seed);
    stubs.mockClear();
    const { codes } = agreedOn(driftingTiles(random), random);
    if (stubs.mock.calls.length > 0)
      for (const code of codes) lateCodes.add(code);
  });

  afterAll(() => {
    expect([...lateCodes].sort()).toEqual([
      "misread-tile",
      "out-of-bounds",
      "unwritten",
      "use-after-free",
    ]);
  });
});

describe("an array that is a byte too short for some computed address gets the same reports on both engines", () => {
  let proved = 0;

  it.each(seedsFor(32, 1000))("in random program %i", (seed) => {
    const random = new Random(seed);
    const program = build(computedAddresses(random));
    const options = { lanes: random.pick([2, 4, 64]), hotAfter: 0 };

    let [start, end] = [base, base + 1];
    const laneAccess = ({ size }, address) => {
      if (Math.abs(Number(address) - base) > arena.size / 4) return;
      start = Math.min(start, Number(address));
      end = Math.max(end, Number(address) + size);
    };
    run(program, {
      ...options,
      engine: "reference",
      before: (session) => session.watch({ laneAccess }),
    });
    if (start < base && random.oneIn(2)) start += 1;
    else if (end > base + 1 && !random.oneIn(3)) end -= 1;

    const arrays = [{ name: "y", start, end, isUnwritten: random.oneIn(3) }];
    if (agreed(program, { ...options, arrays }).proofs.some(Boolean))
      proved += 1;
  });

  afterAll(() => expect(proved).toBeGreaterThan(0));
});

/** Launches the body once for each row of 16 × 4 words in `x` and `y`, which have no byte to spare. */
const everyRow = (kind, body, columns = 16) => `
    BSTART.STD; ${loadAddress("x", "a0")}; ${loadAddress("y", "a1")}; ${loadAddress("pool", "a2")}
    addi zero, 16, ->a3; addi zero, 0, ->s0
1:  ${kind} body, <LB0:${columns}, LB1:4>, [a0, a1, a2, a3]
    BSTART.STD COND, 1b; addi a0, 256, ->a0; addi a1, 256, ->a1; addi s0, 1, ->s0; setc.lti s0, 20
    ${exit}
body:
    l.add ri0.ud, lc1.uh<<6, ->u.d
    ${body}
    BSTOP
    .data
    .balign 8
x:  .zero 20 * 256
y:  .zero 20 * 256
pool: .word 3, 1, 0, 2, ${times(12, (at) => 15 - at)}
    .zero 1024`;

const load = "v.lwi [u#1.ud, lc0<<2, 0], ->vt.w";
const store = "v.sw vt#1.uw, [ri1.ud, lc0<<2, lc1.uh<<6]";

// biome-ignore format: a table
it.each([
  ["a copy",              "MPAR", [load, store]],
  ["an update in place",  "MPAR", [load, "v.swi vt#1.uw, [u#1.ud, lc0<<2, 0]"]],
  ["a transposition",     "MPAR", [load, "l.add ri1.ud, lc1.uh<<2, ->t.d", "v.sw vt#1.uw, [t#1.ud, lc0.uh<<4]"]],
  ["a masked border",     "MPAR", ["v.cmp.gei lc0.uh, 1, ->p", "v.lwi [u#1.ud, lc0<<2, -4], ->vt.w", store]],
  ["a masked tail",       "MPAR", ["v.cmp.lt lc0.uh, ri3.sw, ->p", load, store], 20],
  ["a clamped index",     "MPAR", ["v.subi lc0.uh, 1, ->vt.w", "v.max vt#1.sw, zero.sw, ->vt.w", "v.lw [u#1.ud, vt#1.sw<<2], ->vt.w", store]],
  ["a gather",            "MPAR", [load, "v.lw [ri2.ud, vt#1.uw<<2], ->vt.w", store]],
  ["a scatter",           "MPAR", ["v.lwi [ri2.ud, lc0<<2, 0], ->vt.w", "v.sw lc0.uw, [u#1.ud, vt#1.uw<<2]"]],
  ["a scatter of rows",   "MPAR", ["l.lw [ri2.ud, lc1.uh<<2], ->t.w", load, "v.sw vt#1.uw, [ri1.ud, lc0<<2, t#1.uw<<6]"]],
  ["a border of two tests", "MPAR", ["v.cmp.gei lc0.uh, 1, ->vt.w", "v.cmp.lti lc0.uh, 15, ->vt.w", "v.and vt#1.uw, vt#2.uw, ->vt.w", "v.cmp.nei vt#1.uw, 0, ->p", "v.lwi [u#1.ud, lc0<<2, -4], ->vt.w", "v.lwi [u#1.ud, lc0<<2, 4], ->vt.w", store]],
  ["a padded window",     "MPAR", ["v.sub lc0.uh, lc1.uh, ->vt.w", "v.cmp.gei vt#1.reuse.sw, 0, ->p", "v.lw [ri0.ud, vt#1.sw<<2], ->vt.w", store]],
  ["a factor for each launch", "MPAR", ["l.lwi [ri0.ud, 0], ->t.w", load, store]],
  ["a histogram",         "MPAR", [load, "v.add ri2.ud, vt#1.uw<<2, ->vt.d", "v.sw.add [vt#1.ud], lc0.uw"]],
  ["a sum of each row",   "MPAR", [load, "v.rdadd vt#1.uw, ->t.w", "l.sw t#1.uw, [ri1.ud, lc1.uh<<2]"]],
  ["a store by one lane", "MPAR", [load, "v.cmp.eqi lc0.uh, 0, ->p", "v.sw vt#1.uw, [ri1.ud, lc1.uh<<2]"]],
  ["a carry between rows", "MSEQ", ["l.addi lc1.uh, 0, ->t.d", "b.eq t#1, zero, 2f", "v.lwi [u#1.ud, lc0<<2, -64], ->vt.w", "v.swi vt#1.uw, [u#1.ud, lc0<<2, 0]", "2:"]],
  ["a carry between groups", "MSEQ", ["v.rdmin lc0.uh, ->t.d", "b.eq t#1, zero, 2f", "subi t#1, 1, ->t", "l.lw [u#1.ud, t#1.ud<<2], ->t.d", "2:", load, store]],
  ["a counted loop",      "MPAR", ["addi zero, 0, ->t", "addi zero, 16, ->u", "2: v.sw lc0.uw, [u#2.ud, t#1.ud<<2]", "addi t#1, 1, ->t", "b.lt t#1, u#1, 2b"], 1],
])("proves %s once for all its launches", (_, kind, lines, columns) => {
  const program = build(everyRow(kind, lines.join("\n"), columns));
  const lanes = kind === "MSEQ" ? 8 : 64;
  expect(agreed(program, { lanes })).toEqual({ codes: [], proofs: [expect.anything()] });
  expect(speculations).not.toHaveBeenCalled();
});

it.each([
  ["keeps to the written part", 15, []],
  ["reaches the border in a late launch", 16, ["unwritten"]],
])(
  "proves rows with an unwritten border, where a launch %s",
  (_, columns, codes) => {
    const program = build(`
    BSTART.STD; ${loadAddress("x", "a0")}; addi zero, 0, ->s0; addi zero, 15, ->a1
    MPAR fill, <LB0:15, LB1:4>, [a0]
1:  MPAR body, <LB0:a1, LB1:4>, [a0]
    BSTART.STD COND, 1b; addi s0, 1, ->s0; setc.lti s0, 8
    BSTART.STD COND, 1b; addi zero, ${columns}, ->a1; setc.lti s0, 9
    ${exit}
fill: v.sw lc0.uw, [ri0.ud, lc0<<2, lc1.uh<<6]; BSTOP
body: v.lw [ri0.ud, lc0<<2, lc1.uh<<6], ->vt.w; BSTOP
    .bss
x:  .zero 256
pool: .zero 1024`);
    const start = Number(program.symbols.get("x"));
    const arrays = [{ name: "x", start, end: start + 256, isUnwritten: true }];
    const result = agreed(program, { arrays });
    expect(result.codes).toEqual(codes);
    expect(result.proofs.filter(Boolean)).toHaveLength(2);
  },
);

// biome-ignore format: a table
it.each([
  ["whole rows",     16, []],
  ["all but a column", 15, ["unwritten"]],
])("proves once the launches that fill %s of an unwritten array", (_, columns, codes) => {
  const program = build(
    everyRow("MPAR", `${load}\n${store}`, columns).replace(exit, `BSTART.STD; lwi [a1, -8], ->t; lwi [a1, -4], ->t; ${exit}`),
  );
  const start = Number(program.symbols.get("y"));
  const arrays = [{ name: "y", start, end: start + 20 * 256, isUnwritten: true }];
  expect(agreed(program, { arrays })).toEqual({ codes, proofs: [expect.anything()] });
  expect(speculations).not.toHaveBeenCalled();
});

const scatter =
  "v.lwi [ri2.ud, lc0<<2, 0], ->vt.w; v.sw lc0.uw, [u#1.ud, vt#1.uw<<2]";

// biome-ignore format: a table
it.each([
  ["an index repeats",             scatter, "", "swi zero, [a2, 0]", "lane-dependence"],
  ["an index leaves its table",    "v.lwi [ri2.ud, lc0<<2, 0], ->vt.w; v.lw [ri2.ud, vt#1.uw<<2], ->vt.w", "", "addi zero, 272, ->t; swi t#1, [a2, 60]", "out-of-bounds"],
  ["an update is no longer in place", `${load}; ${store}`, "addi a0, 0, ->a1", "addi a1, 4, ->a1", "A8.12"],
  ["a mask lets rows overlap",     `v.cmp.lt lc0.uh, ri3.sw, ->p; ${load}; ${store}`, "", "addi zero, 17, ->a3", "A8.12", 20],
])("finds the late launch in which %s", (_, body, early, late, code, columns) => {
  const source = everyRow("MPAR", body, columns)
    .replace("\n1:", `\n${early}\n1: BSTART.STD COND, 3f; setc.nei s0, 12; BSTART.STD; ${late}\n3:`);
  const { codes, proofs } = agreed(build(source));
  expect(proofs[0]).toBeDefined();
  expect(codes).toContain(code);
});

describe.each([
  ["a launch", "MPAR body, <LB0:4>, [s1]"],
  ["a TSTORE", "TSTORE <LB0:64, S32>, T#1.reuse, [s1]"],
])("%s that has long been clean is checked again", (_, block) => {
  const systemCall = (number, third) =>
    `BSTART.SYS; addi s1, 0, ->a0; li 4096, ->a1; li ${third}, ->a2; li ${number}, ->a7; acrc 1`;

  // biome-ignore format: a table
  it.each([
    ["mprotect", systemCall(226, 1), "out-of-bounds"],
    ["munmap",   systemCall(215, 0), "use-after-free"],
    ["hl.qmt",   "BSTART.SYS; li 7, ->a1; hl.qmt.i s1, a1, ->t", "C43"],
  ])("after %s", (_, change, code) => {
    const program = build(`
    BSTART.SYS; li 0x41000000, ->a0; li 3 * 4096, ->a1; li 3, ->a2; li 0x32, ->a3; li -1, ->a4; li 0, ->a5; li 222, ->a7; acrc 1
    BSTART.STD; li 4096, ->t; add a0, t#1, ->s1; li 0, ->s0
    TLOAD <LB0:64, S32>, [s1], ->T<256B>
1:  ${block}
    BSTART.STD COND, 1b; addi s0, 1, ->s0; setc.lti s0, 700
    BSTART.STD COND, 2f; setc.nei s0, 700
    ${change}
    BSTART.STD DIRECT, 1b
2:  ${exit}
body: v.swi lc0.uh, [ri0.ud, lc0<<2, 0]; BSTOP
    .bss
x:
pool: .zero 1024`);
    for (const hotAfter of [0, undefined])
      expect(agreed(program, { hotAfter }).codes).toEqual([code]);
  });
});

it("is not told of the launches that translated code makes under a proof", () => {
  const program = build(everyRow("MPAR", `${load}\n${store}`));
  const commits = vi.spyOn(Sanitizer.prototype, "leaveBlock");
  outcome(program, { engine: "fast" });
  expect(commits.mock.calls.length).toBeLessThan(10);
});

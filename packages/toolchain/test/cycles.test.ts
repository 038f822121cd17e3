/** Estimates that are derived by hand, on a machine of round numbers. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sized } from "@linx/test-support/sizes";
import { describe, expect, it } from "vitest";
import { run } from "../src/index.ts";
import { runTuned } from "../src/run.ts";

const start = 100;
const [transfer, cube, vector] = [30 + 10, 20, 50];

/** Decoding takes no time to speak of. */
const round = {
  decodeInstructionsPerCycle: 1e6,
  startCycles: start,
  memoryLatencyCycles: 30,
  tmaLatencyCycles: 10,
  cubeLatencyCycles: cube,
  vectorLatencyCycles: vector,
  vectorGroupCycles: 2,
  vectorChainCyclesPerInstruction: 1,
  vectorCyclesPerIdealCycle: 1,
};

/** `f` gets x, y and a stride. Both engines must say the same. */
function estimate(code, { body = "", stride = 256, x = "x", machine } = {}) {
  const contents = `f: ${code}
    BSTART.STD RET
    setc.tgt ra
    BSTOP
    ${body}
    .comm x, 1 << 18, 256
    .comm y, 1 << 18, 256`;
  const bars = [];
  const options = {
    files: [{ name: "k.s", contents }],
    call: "f",
    arguments: [x, "y", stride],
    machine: { ...round, ...machine },
    stats: true,
  };
  const result = run({
    ...options,
    engine: "reference",
    onTimeline: (bar) => bars.push(bar),
  });
  expect(result.diagnostics).toEqual([]);

  const { cycles, stats } = runTuned(options, { hotAfter: 0 });
  expect({ cycles, stats }).toEqual({
    cycles: result.cycles,
    stats: result.stats,
  });
  const advice = Object.fromEntries(
    cycles.advice.map(({ kind, saves }) => [kind, saves]),
  );
  return { ...cycles, stats, bars, advice };
}

const load = (columns, size) =>
  `TLOAD <LB0:${columns}, LB1:16, FP32>, [a0, a2], ->T<${size}>`;

describe("a load", () => {
  it("takes a cycle for each line, and its latency", () => {
    expect(estimate(load(64, "4KB"))).toMatchObject({
      total: start + 16 + transfer,
      lowerBound: 16,
      boundBy: "load",
      lines: {
        0: { file: "k.s", line: 1, amount: 16, quantity: "memory requests" },
      },
      stats: { memoryRequests: 16 },
      uncalibrated: [],
    });
  });

  it("takes twice as long if its rows straddle lines", () => {
    const { total, advice } = estimate(load(64, "4KB"), { x: "x+4" });
    expect({ total, advice }).toEqual({
      total: start + 32 + transfer,
      advice: { alignment: 16 },
    });
  });

  it("takes a whole request for a short row", () => {
    const { total, advice } = estimate(load(16, "1KB"));
    expect({ total, advice }).toEqual({
      total: start + 16 + transfer,
      advice: { "short-rows": 16 - 4 },
    });
  });

  it("is needless the second time, unless a store came between", () => {
    const once = load(64, "4KB");
    const store = "TSTORE <LB0:64, LB1:16, FP32>, T#1, [a0, a2]";
    expect(estimate(`${once}\n${once}`).advice).toEqual({ reload: 16 });
    expect(estimate(`${once}\n${store}\n${once}`).advice).toEqual({});
  });

  it("is needed again after a scalar store, or in another layout", () => {
    const once = load(64, "4KB");
    const poke = "BSTART.STD\nswi a2, [a0, 260]";
    const inFractals = once.replace("TLOAD", "TLOAD.ND2NZ");
    expect(estimate(`${once}\n${poke}\n${once}`).advice).toEqual({});
    expect(estimate(`${once}\n${inFractals}`).advice).toEqual({});
  });

  it("is blamed only for padding that a smaller tile would spare", () => {
    const rows = (count) =>
      estimate(`TLOAD <LB0:64, LB1:${count}, FP32>, [a0, a2], ->T<16KB>`);
    expect(rows(33).advice).toEqual({});
    expect(rows(20).advice).toEqual({ padding: 64 - 32 });
  });

  it("follows the machine's lines", () => {
    const { total } = estimate(load(64, "4KB"), { machine: { lineBytes: 64 } });
    expect(total).toBe(start + 64 + transfer);
  });
});

describe("a product", () => {
  const product = (
    rows,
  ) => `TLOAD.ND2NZ <ValidRow:${rows}, ValidCol:128, Col:128, FP16, Zero>, [a0, a2], ->T<16KB>
    TLOAD.ND2ZN <ValidRow:128, ValidCol:128, Col:128, FP16>, [a1, a2], ->U<32KB>
    TMATMUL <M:64, N:128, K:128, FP16>, T#1, U#1, ->ACC<32KB>
    ACCCVT.NZ2ND <Row:64, Col:128, FP32, FP16>, ACC, ->T<16KB>
    TSTORE <LB0:128, LB1:64, FP16>, T#1, [a0, a2]`;
  const steps = 4 * 8 * 8;
  const loaded = start + 64 + 128 + transfer;

  it("waits for both loads, and each later block for the one before", () => {
    const { total, boundBy, units, bars } = estimate(product(64));
    expect(total).toBe(loaded + steps + cube + 128 + cube + 64 + transfer);
    expect(boundBy).toBe("cube");
    expect(units).toContainEqual({
      unit: "cube",
      work: steps,
      utilisation: expect.closeTo(steps / total),
      waitedFor: { load: loaded, end: total - loaded - steps },
    });
    expect(bars[2]).toMatchObject({
      operation: "TMATMUL",
      line: 3,
      start: loaded,
      end: loaded + steps,
      waitedFor: "load",
    });
  });

  it("costs as much with padding, and says what that wastes", () => {
    const { total, stats, advice } = estimate(product(16));
    expect(total).toBe(estimate(product(64)).total);
    expect(stats).toMatchObject({
      multiplyAdds: 16 * 128 * 128,
      paddedMultiplyAdds: 64 * 128 * 128,
    });
    expect(advice.padding).toBe((steps + 64) * 0.75);
  });

  it("gains what a wider unit buys", () => {
    const { total } = estimate(product(64), {
      machine: { cubeStepsPerCycle: 2 },
    });
    expect(total).toBe(estimate(product(64)).total - steps / 2);
  });
});

describe("a body", () => {
  const adds = (count) => "v.addi lc0.uh, 1, ->vt.w\n".repeat(count);
  const launch = (bounds) => `VPAR body, <${bounds}>, ->T<256B>`;
  const body = `body: ${adds(10)} BSTOP`;

  it("issues two lane instructions a cycle", () => {
    const { total, lines } = estimate(launch("LB0:512"), { body });
    expect(total).toBe(start + (8 * 10) / 2 + vector);
    expect(lines[0]).toMatchObject({
      amount: 80,
      quantity: "lane instructions",
    });
  });

  it("pays for its idle lanes", () => {
    const { total, advice } = estimate(launch("LB0:16, LB1:32"), { body });
    expect(total).toBe(start + (32 * 10) / 2 + vector);
    expect(advice).toEqual({ "idle-lanes": 160 * 0.75 });
  });

  it("is not blamed for the idle lanes of its last group alone", () => {
    expect(estimate(launch("LB0:100"), { body }).advice).toEqual({});
  });

  it("lasts as long as its chain, for each turn of a loop", () => {
    const looping = `body: l.addi zero.ud, 20, ->t.d
      1: l.subi t#1.ud, 1, ->t.d
      b.ne t#1, zero, 1b
      BSTOP`;
    const { total, uncalibrated } = estimate(launch("LB0:64"), {
      body: looping,
    });
    expect(total).toBe(start + 1 + 20 + 20 + vector);
    expect(uncalibrated).toEqual(["bodies that branch or loop"]);
  });

  it("makes a request for each line that neighbouring lanes reach", () => {
    const fill = (shift) =>
      estimate("MPAR body, <LB0:512>, [a0]", {
        body: `body: v.sw lc0.uw, [ri0.ud, lc0.uh<<${shift}]\nBSTOP`,
      });
    expect(fill(2)).toMatchObject({
      total: start + 8 * 2 + vector,
      stats: { memoryRequests: 8 },
      uncalibrated: ["MPAR"],
    });
    expect(fill(6)).toMatchObject({
      total: start + 128 + vector,
      stats: { memoryRequests: 128 },
      advice: { scattered: 128 - 16 },
    });
  });
});

it("a chain of TEPL blocks leaves the vector unit idle", () => {
  const add = "TADDS <Row:16, Col:64, FP32>, T#1, [zero], ->T<4KB>";
  const { total, advice, uncalibrated } = estimate(
    [load(64, "4KB"), add, add, add].join("\n"),
  );
  expect(total).toBe(start + 16 + transfer + 3 * (16 * 2 + vector));
  expect(advice).toHaveProperty("chain");
  expect(uncalibrated).toEqual(["TADDS"]);
});

it("a run that mostly waits is not called scalar-bound", () => {
  const machine = { decodeInstructionsPerCycle: 4 };
  const row = "TLOAD <LB0:64, LB1:1, FP32>, [a0, a2], ->T<256B>";
  expect(estimate(row, { machine })).toMatchObject({
    boundBy: "scalar",
    uncalibrated: [],
  });
});

it("scalar code costs its decoding, and MCOPY its lines", () => {
  const loop = `BSTART.STD
    addi zero, 200, ->a3
    1: BSTART.STD COND, 1b
    subi a3, 1, ->a3
    setc.ne a3, zero
    MCOPY [a1, a0, a2]`;
  const instructions = 2 + 200 * 3 + 1 + 3;
  const machine = { decodeInstructionsPerCycle: 2 };
  expect(estimate(loop, { stride: 2560, machine })).toMatchObject({
    total: start + instructions / 2 + 2 * 10 + 30,
    boundBy: "scalar",
    lines: { 0: { line: 3, count: 200, cycles: 300 } },
    uncalibrated: ["scalar-bound code", "MCOPY"],
  });
});

it.each([
  [
    { windowBlock: 8 },
    "no parameter `windowBlock`",
    "did you mean `windowBlocks`?",
  ],
  [{ toString: 8 }, "no parameter `toString`"],
  [{ queueBlocks: 0 }, "`queueBlocks` is a whole number"],
  [{ queueBlocks: [4] }, "from 1 to 4,096, not [4]"],
  [{ lineBytes: 100 }, "`lineBytes` is a power of two"],
  [
    { startCycles: "5" },
    '`startCycles` is a number from 0 to a million, not "5"',
  ],
  [{ cubeStepsPerCycle: NaN }, "`cubeStepsPerCycle` is a number"],
])("refuses the machine %o", (machine, message, help) => {
  const { ending, diagnostics } = run({
    files: [{ name: "k.s", contents: "" }],
    machine,
  });
  expect(ending).toBe("error");
  expect(diagnostics).toMatchObject([
    { code: "option", message: expect.stringContaining(message) },
  ]);
  expect(diagnostics[0].help).toBe(help);
});

it("a launch that faults costs nothing, though its handler is translated", () => {
  const contents = `.globl _start
    _start: BSTART.SYS; la handler, ->a0; ssrset a0, EVBASE_ACR0
    1: MSEQ body, <LB0:8>, [a1]
    handler: BSTART.STD DIRECT, 1b; hl.liu 0x10000000, ->t; sbi a0, [t#1, 0]
      .section .text.body
    body: v.lwi [ri0.ud, lc0<<2, 0], ->vt.w
      BSTOP`;
  const options = {
    files: [{ name: "k.s", contents }],
    bareMetal: true,
    maxBlocks: 20,
    cycles: true,
  };
  const { cycles } = runTuned(options, { hotAfter: 0 });
  expect(cycles.units).toContainEqual(
    expect.objectContaining({ unit: "vector", work: 0 }),
  );
  expect(run({ ...options, engine: "reference" }).cycles).toEqual(cycles);
});

const examples = join(import.meta.dirname, "../../../fixtures/examples");
const names = sized(
  ["flash-attention.s", "histogram.s", "transpose.s"],
  readdirSync(examples).filter((name) => name.endsWith(".s")),
);

it.each(names)("both engines give %s the same estimate", (name) => {
  const options = {
    files: [{ name, contents: readFileSync(join(examples, name)) }],
    cycles: true,
  };
  const { cycles } = run({ ...options, engine: "reference" });
  expect(cycles.total).toBeGreaterThan(cycles.lowerBound);
  expect(runTuned(options, { hotAfter: 0 }).cycles).toEqual(cycles);
});

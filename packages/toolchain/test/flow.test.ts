/** The flow analysis, against the simulator and by its messages. `fixtures/rules/flow` has the single cases. */
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { assemble, check, run } from "../src/index.ts";

const source = (lines) => ({ name: "a.s", contents: lines.join("\n") });
const placeOf = ({ code, labels }) => `${code} at ${labels[0].location.line}`;
const errorsOf = (file) =>
  check({ files: [file] })
    .diagnostics.filter(({ severity }) => severity === "error")
    .map(placeOf);
const trapsOf = (file, words = []) =>
  run({
    files: [file],
    arguments: words,
    check: false,
    runtime: false,
    engine: "reference",
  }).diagnostics.map(placeOf);

const size = "LB0:16, LB1:16";
const factors = [
  `TLOAD.ND2NZ <${size}, FP16>, [a0], ->M<512B>`,
  `TLOAD.ND2ZN <${size}, FP16>, [a0], ->N<512B>`,
];
const product =
  "TMATMUL <M:16, N:16, K:16, FP16>, M#1.reuse, N#1.reuse, ->ACC<1KB>";
const sum =
  "TMATMUL.ACC <M:16, N:16, K:16, FP16>, M#1.reuse, N#1.reuse, ACC, ->ACC<1KB>";
const moveOut = "ACCCVT NZ2ND, <Row:16, Col:16, FP32>, ACC, ->T<1KB>";
const load = (type) => `TLOAD <${size}, ${type}>, [a0], ->T<1KB>`;

/** s0 is the number of arguments, s1 counts a loop, and s2 is a number of rows. */
function program(lines) {
  return source([
    ".globl _start",
    "_start: BSTART.STD",
    "ldi [sp, 0], ->s0",
    "subi s0, 1, ->s0",
    "addi zero, 16, ->s2",
    "addtpc zeros, ->t",
    "addi t#1, %tpcrel_lo(zeros), ->a0",
    ...factors,
    product,
    load("FP32"),
    load("FP32"),
    ...lines,
    "BSTART.SYS",
    "addi zero, 93, ->a7",
    "acrc 1",
    ".bss",
    "zeros: .zero 4096",
  ]);
}

describe("against the simulator", () => {
  const tile = fc.constantFrom("T#1", "T#1.reuse", "T#2.reuse", "T#3.reuse");
  const statement = fc.oneof(
    fc.constantFrom(product, sum, moveOut, load("FP32"), load("S32")),
    fc.constant(`TLOAD <${size}, FP32>, [a0], ->U<128KB>`),
    fc.constant("BSTART.STD\naddi s2, 1, ->s2"),
    tile.map((it) => `TABS <LB0:16, LB1:s2, FP32>, ${it}, ->T<1KB>`),
  );
  const statements = fc.array(statement, { minLength: 1, maxLength: 2 });

  const skipping = (condition, lines) => [
    "BSTART.STD COND, 1f",
    condition,
    ...lines,
    "1: BSTART.STD",
  ];
  const looping = (count, lines) => [
    "BSTART.STD",
    count,
    "2: BSTART.STD",
    ...lines,
    "BSTART.STD COND, 2b",
    "subi s1, 1, ->s1",
    "setc.ne s1, zero",
  ];
  const programs = (conditions, counts) => {
    const choice = fc
      .tuple(fc.constantFrom(...conditions), statements)
      .map(([condition, lines]) => skipping(condition, lines));
    const parts = fc.array(fc.oneof(statements, choice), { maxLength: 2 });
    const loop = fc
      .tuple(fc.constantFrom(...counts), parts)
      .map(([count, lines]) => looping(count, lines.flat()));
    return fc
      .array(fc.oneof(statements, choice, loop), { minLength: 1, maxLength: 3 })
      .map((lines) => program(lines.flat()));
  };
  const options = { seed: 5, numRuns: 30 };

  it("finds a trap exactly where constants decide every branch", () => {
    const conditions = ["setc.eq zero, zero", "setc.nei s2, 16"];
    const counts = [1, 2, 5].map((count) => `addi zero, ${count}, ->s1`);

    const property = fc.property(programs(conditions, counts), (file) => {
      const [trap] = trapsOf(file);
      if (trap) expect(errorsOf(file)).toContain(trap);
      else expect(check({ files: [file] }).diagnostics).toEqual([]);
    });
    fc.assert(property, options);
  });

  it("has no error for a program that runs with every input", () => {
    // Each block is reached by one of the inputs.
    const conditions = ["setc.eqi s0, 0", "setc.nei s0, 0", "setc.eqi s0, 1"];
    const counts = ["addi s0, 1, ->s1", "addi zero, 2, ->s1"];

    const property = fc.property(programs(conditions, counts), (file) => {
      const inputs = [[], ["a"], ["a", "b"]];
      const isWrong = () => inputs.some((it) => trapsOf(file, it).length > 0);
      if (errorsOf(file).length > 0) expect(isWrong()).toBe(true);
    });
    fc.assert(property, options);
  });
});

describe("the path of a finding", () => {
  const labelsOf = (file) => {
    const lines = file.contents.split("\n");
    const [{ labels }, ...others] = check({ files: [file] }).diagnostics;
    expect(others).toEqual([]);
    return labels.map(({ location, message }) => [
      lines[location.line - 1],
      message,
    ]);
  };
  const branching = (condition) =>
    program(["BSTART.STD COND, 1f", condition, moveOut, `1: ${moveOut}`]);

  it("names the branch that is guessed", () => {
    expect(labelsOf(branching("setc.eq s0, zero"))).toEqual([
      [`1: ${moveOut}`, undefined],
      [moveOut, "freed by this block"],
      ["BSTART.STD COND, 1f", "if this branch is not taken"],
    ]);
  });

  it("names a branch that constants decide", () => {
    expect(labelsOf(branching("setc.eq s2, zero")).at(-1)).toEqual([
      "BSTART.STD COND, 1f",
      "this branch is not taken",
    ]);
  });

  it("stays short however many branches lead there", () => {
    const branch = ["BSTART.STD COND, 1f", "setc.eq s2, zero", "1:"];
    const branches = Array(50).fill(branch).flat();

    expect(labelsOf(program([moveOut, ...branches, moveOut]))).toHaveLength(5);
  });
});

describe("an object by itself", () => {
  const codesOf = (lines) =>
    assemble({ file: source(lines) }).diagnostics.map(({ code }) => code);

  it("gets the findings that need no other file", () => {
    expect(codesOf([".globl main", "main:", moveOut])).toEqual(["A9.6"]);
  });

  it("takes no address for a constant", () => {
    const lines = [
      "BSTART.STD",
      "addtpc here, ->t",
      "addi t#1, %tpcrel_lo(here), ->a1",
      "addtpc there, ->t",
      "addi t#1, %tpcrel_lo(there), ->a2",
      "addi zero, 8, ->a3",
      "MCOPY [a1, a2, a3]",
    ];

    expect(codesOf(lines)).toEqual([]);
  });

  it("lets a constructor leave tiles for main", () => {
    const constructors = [".section .init_array", ".dword prepare"];

    expect(codesOf([".globl main", "main:", moveOut, ...constructors])).toEqual(
      [],
    );
  });

  it("is followed into the first call, however many others share it", () => {
    const call = ["BSTART.STD CALL, shared", "setret 1f", "1:"];
    const others = Array.from({ length: 20 }, (_, at) => [
      `.globl other${at}`,
      `other${at}:`,
      ...call,
      "ret",
    ]).flat();
    const start = [".globl _start", "_start:", ...call, "ret"];
    const shared = ["shared: BSTART.STD", "addi t#1, 1, ->a0", "ret"];

    expect(
      codesOf([
        ...others,
        ...start,
        ...others.map((line) => line.replace("other", "later")),
        ...shared,
      ]),
    ).toEqual(["unwritten"]);
  });

  it("is followed along a path too long for the call stack", () => {
    const path = Array(15_000).fill("C.BSTART.STD");

    expect(codesOf([moveOut, ...path, moveOut])).toEqual(["A9.6"]);
  });
});

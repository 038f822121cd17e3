/** What `check` finds in sources, objects and executables, and across files. */
import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { assemble, check, link, run } from "../src/index.ts";

const source = (contents, name = "test.s") => ({ name, contents });
const findingsOf = (...files) => check({ files }).diagnostics;
const objectOf = (file) => ({
  name: file.name.replace(/s$/, "o"),
  contents: assemble({ file, check: false }).object,
});
const program = (blocks, bodies = "") =>
  source(`
    .globl _start
_start:
    ${blocks}
    BSTART.SYS
    addi zero, 0, ->a0
    addi zero, 93, ->a7
    acrc 1
    .section .text.body
    ${bodies}`);

function inEveryForm(file) {
  const { executable } = link({ files: [file], check: false, runtime: false });
  return [file, objectOf(file), { name: "a.out", contents: executable }];
}

describe("mistakes that other tools find only by running", () => {
  it("finds a TMOV with no destination", () => {
    const file = program(`
      TLOAD <LB0:16, LB1:4, FP32>, [a0], ->T<256B>
      BSTART.TMA TMOV, FP32
      C.B.DIMI 16, ->lb0
      C.B.DIMI 4, ->lb1
      B.IOT t#1, last`);

    for (const form of inEveryForm(file)) {
      expect(findingsOf(form)).toMatchObject([
        { code: "tile-operation", message: expect.stringContaining("TMOV") },
      ]);
    }
  });

  it("finds that a 64 by 64 product needs 16 KB of ACC, and is given 8 KB", () => {
    const file = program(`
      TLOAD.ND2NZ <LB0:64, LB1:64, FP16>, [a0], ->T<8KB>
      TLOAD.ND2ZN <LB0:64, LB1:64, FP16>, [a0], ->T<8KB>
      TMATMUL <M:64, N:64, K:64, FP16>, T#2, T#1, ->ACC<8KB>`);

    for (const form of inEveryForm(file)) {
      expect(findingsOf(form)).toMatchObject([
        { code: "A9.10", message: expect.stringMatching(/16 KB.*8 KB/) },
      ]);
    }
  });
});

describe("a finding across files", () => {
  const filesOf = ({ code, labels }) => [
    code,
    ...labels.map(({ location }) => location.file),
  ];
  const body = source(
    ".globl body\nbody: v.lwi [ri0.ud, lc0<<2, 0], ->vt.w\nBSTOP",
    "body.s",
  );

  it("is made for each header that shares a body, and shows both files", () => {
    const files = [
      body,
      source("MPAR body, [a0]", "right.s"),
      source("MPAR body", "unbound.s"),
      source("VPAR body, [a0]", "vector.s"),
    ];

    expect(findingsOf(...files.map(objectOf)).map(filesOf)).toEqual([
      ["A10.1", "body.o", "unbound.o"],
      ["A7.4", "body.o", "vector.o"],
    ]);
  });

  it("shows a branch and where it lands, by symbol and disassembly", () => {
    const branch = source("jump: BSTART.STD DIRECT, body", "branch.s");
    const [finding, ...others] = findingsOf(...[branch, body].map(objectOf));

    expect(others).toEqual([]);
    expect(finding.labels.map(({ location }) => location)).toMatchObject([
      { file: "branch.o", symbol: expect.stringContaining("jump") },
      { file: "body.o", excerpt: expect.stringContaining("v.lwi") },
    ]);
  });
});

describe("a message", () => {
  it.each([
    ["addi ri0, 1, ->t", "`l.addi`"],
    ["lwi [ta, 0], ->t", "`l.lwi`"],
    ["add vt#1.sw, t#1, ->vt.w", "`v.add`"],
    ["1: b.eq ri0, zero, 1b", "copy the value to t"],
  ])("answers `%s` with %s", (line, advice) => {
    expect(findingsOf(source(line))).toMatchObject([
      { help: expect.stringContaining(advice) },
    ]);
  });
});

describe("the flow of a body, against the simulator", () => {
  const read = fc
    .tuple(
      fc.constantFrom("vt#1", "vt#1", "vt#2"),
      fc.constantFrom("", ".reuse", ".reuse"),
      fc.constantFrom("sw", "sw", "sw", "sd"),
    )
    .map(
      ([entry, reuse, type]) => `v.addi ${entry}${reuse}.${type}, 1, ->vu.w`,
    );
  const action = fc.oneof(
    read,
    fc.constantFrom(
      "v.addi lc0.uh, 1, ->vt.w",
      "v.addi lc0.uh, 1, ->vt.d",
      "v.rdadd lc0.uh, ->ro0.d",
    ),
  );
  const guarded = fc
    .tuple(fc.constantFrom("b.eq", "b.ne", "b.lt", "b.ge"), fc.nat(1), action)
    .map(
      ([branch, edge, line]) =>
        `addi zero, ${edge}, ->u\n${branch} t#1, u#1, 1f\n${line}\n1:`,
    );

  // Every branch compares the one input with 0 or 1, so these four take all the paths there are.
  const inputs = [-1, 0, 1, 2];

  it("warns exactly when some input is stopped", () => {
    const steps = fc.array(fc.oneof(action, guarded), { maxLength: 5 });
    const property = fc.property(steps, (lines) => {
      const file = program(
        "BSTART.STD\nc.movi INPUT, ->a1\nBSTART.VPAR\nB.IOR [a1], [a2]\nB.TEXT body",
        `body: l.addi ri0.ud, 0, ->t.d\nv.addi lc0.uh, 1, ->vt.w\n${lines.join("\n")}\nBSTOP`,
      );
      const optionsFor = (INPUT) => ({
        files: [file],
        symbols: { INPUT },
      });
      const isStopped = inputs.some(
        (input) =>
          run({
            ...optionsFor(input),
            runtime: false,
            check: false,
            sanitize: true,
          }).diagnostics.length > 0,
      );

      expect(check(optionsFor(0)).diagnostics.length > 0).toBe(isStopped);
    });

    fc.assert(property, { seed: 1, numRuns: caseCount(4, 20) });
  });
});

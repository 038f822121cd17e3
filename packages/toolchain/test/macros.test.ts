import { readFileSync } from "node:fs";
import { join } from "node:path";
import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { assemble, check, disassemble, run } from "../src/index.ts";

const source = (contents) => ({ name: "a.s", contents });
const linesOf = ({ labels: [{ location }] }) => [
  location.line,
  ...location.chain.map((link) => link.location.line),
];

describe("the chain of calls", () => {
  it("comes with a finding of the validator", () => {
    const text = ".macro leave\nBSTART RET\nBSTOP\n.endm\nleave";
    const { diagnostics } = check({ files: [source(text)] });
    expect(diagnostics.map(linesOf)).toEqual([[2, 5]]);
  });

  it("comes with a trap", () => {
    const text =
      ".macro get at\nldi [\\at, 0], ->a0\n.endm\n.globl main\nmain: BSTART\nget sp\nget zero\nret";
    const { diagnostics } = run({ files: [source(text)] });
    expect(diagnostics.map(linesOf)).toEqual([[2, 7]]);
  });
});

describe.each(["manual", "llvm"])("in the %s dialect", (dialect) => {
  /** Runs the lines in one block, and gives the words that they leave in `out`. */
  function results(lines, options) {
    const stores = lines.map(
      (line, index) => `${line}\nsdi a1, [a0, ${8 * index}]`,
    );
    const text = `.globl main\nmain: BSTART\nla out, ->a0\n${stores.join("\n")}\nret
      .data\nout: .zero ${8 * lines.length}\n.size out, . - out`;
    const save = { out: { type: "i64" } };
    const { saved, diagnostics } = run({
      files: [source(text)],
      dialect,
      save,
      ...options,
    });
    expect(diagnostics).toEqual([]);
    return [...saved.out.values];
  }

  it("`li` loads any constant", () => {
    const shifted = fc
      .tuple(fc.bigInt(-5000n, 5000n), fc.bigInt(0n, 63n), fc.bigInt(-2n, 2n))
      .map(([value, shift, nudge]) =>
        BigInt.asIntN(64, (value << shift) + nudge),
      );
    const values = fc.sample(
      fc.oneof(shifted, fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)),
      { seed: 1, numRuns: caseCount(100, 400) },
    );
    expect(results(values.map((value) => `li ${value}, ->a1`))).toEqual(values);
  });

  it("compressed instructions compute the same", () => {
    const templates =
      `addi R, N, ->D|subi R, N, ->D|hl.addi R, N, ->D|hl.subi R, N, ->D|hl.xori R, -N, ->D
      |add R, R, ->D|sub R, R, ->D|and R, R, ->D|or R, R, ->D|add R, a1.sw, ->D|sub R, a1<<1, ->D
      |slli R, N, ->D|srli R, N, ->D|cmp.eqi R, N, ->D|cmp.nei R, -N, ->D|hl.cmp.lti R, N, ->D
      |hl.lis -N, ->D|hl.liu N, ->D|hl.lui N, ->D|mv R, ->D|ldi [a0, 8*N], ->D|hl.lwi [a0, 4*N], ->D
      |swi R, [a0, 4*N]|hl.sdi R, [a0, 8*N]|hl.lhui [a0, 2*N], ->D`.split("|");
    const choices = {
      R: ["zero", "a1", "t#1", "t#1"],
      D: ["t", "t", "a1"],
      N: [0, 1, 15, 16, 17, 31],
    };
    const line = fc
      .tuple(
        fc.constantFrom(...templates),
        fc.array(fc.noBias(fc.nat(11)), { minLength: 4, maxLength: 4 }),
      )
      .map(([template, picks]) =>
        template.replace(
          /[RDN]/g,
          (hole) => choices[hole][picks.pop() % choices[hole].length],
        ),
      )
      .map((text) => `${text}\nadd a1, t#1, ->a1\naddi a1, 77, ->u`);

    const lines = [
      "li 0x9876543210, ->a1\nmv a1, ->t",
      ...fc.sample(line, { seed: 1, numRuns: caseCount(100, 450) }),
    ];
    expect(results(lines, { compress: true })).toEqual(results(lines));
  });
});

describe("compression", () => {
  const mnemonics = (text) => {
    const { object } = assemble({ file: source(text), compress: true });
    const listing = disassemble({ file: source(object) }).text;
    return listing.match(/\b(c\.)?(addi|movr|movi|bstop)\b/gi);
  };

  it("shortens a scalar block, and leaves a body as written", () => {
    const block = "BSTART\naddi zero, 1, ->a0\nmv a0, ->a1\nBSTOP";
    const body =
      "BSTART.VPAR\nB.TEXT body\nBSTOP\nbody: addi zero, 1, ->t\nBSTOP";
    expect(mnemonics(block)).toEqual(["c.movi", "c.movr", "C.BSTOP"]);
    expect(mnemonics(body)).toEqual(["BSTOP", "addi", "BSTOP"]);
  });

  it("refuses a target that counts bytes", () => {
    const file = source("BSTART DIRECT, . + 8\naddi a0, 0, ->a0\nBSTART");
    expect(assemble({ file, compress: true }).diagnostics).toMatchObject([
      { code: "expression" },
    ]);
  });

  const root = join(import.meta.dirname, "../../../fixtures");
  const programs =
    `examples/histogram.s examples/mandelbrot.s runtime/printf-registers.s
    macros/pseudo-instructions.s`
      .split(/\s+/)
      .map((name) => ({
        name,
        contents: readFileSync(join(root, name), "utf8"),
      }));

  it.each(programs)("does not change what $name does", (file) => {
    const outcome = (compress) => {
      const { ending, status, stdout, blocks } = run({
        files: [file],
        compress,
      });
      expect(ending).toBe("exit");
      return { status, stdout, blocks };
    };
    expect(outcome(true)).toEqual(outcome(false));
  });
});

/** The flow analysis against the simulator. `fixtures/rules/flow` has the single cases. */

import { caseCount } from "@linx/test-support/sizes";
import {
  load,
  moveOut,
  product,
  program,
  size,
  sum,
} from "@linx/validator/test/tile-programs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { check, run } from "../src/index.ts";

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
      .map((lines) => ({ name: "a.s", contents: program(lines.flat()) }));
  };
  const options = { seed: 5, numRuns: caseCount(8, 30) };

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

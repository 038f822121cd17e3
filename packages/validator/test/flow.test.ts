/** What the flow analysis reports. `fixtures/rules/flow` has the single cases. */
import { describe, expect, it } from "vitest";
import { check } from "./checked.ts";
import { moveOut, program } from "./tile-programs.ts";

describe("the path of a finding", () => {
  const labelsOf = (text) => {
    const lines = text.split("\n");
    const [{ labels }, ...others] = check(text);
    expect(others).toEqual([]);
    return labels.map(({ location, message }) => [
      lines[location.line - 1],
      message,
    ]);
  };
  const branching = (condition) =>
    program(["BSTART.STD COND, 1f", condition, moveOut, `1: ${moveOut}`]);

  it("names the branch that is assumed", () => {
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
  const codesOf = (lines) => check(lines.join("\n")).map(({ code }) => code);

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

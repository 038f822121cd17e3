/** What findings say, and how many there are. The fixtures tell only their codes and lines. */
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { assembled, check, checkObject } from "./checked.ts";

it("a message shows the path on which a rule is broken", () => {
  const [{ labels }] = check(`VPAR body, [a0]
        body: v.addi lc0.uh, 1, ->vt.w
        l.addi ri0.ud, 0, ->t.d
        b.eq t#1, zero, 1f
        v.addi vt#1.sw, 1, ->vu.w
        1: v.addi vt#1.sw, 2, ->vu.w
        BSTOP`);

  expect(
    labels.map(({ location, message }) => [location.line, message]),
  ).toEqual([
    [6, undefined],
    [5, "released here"],
    [4, "when this branch is not taken"],
  ]);
});

describe("data in a code section that its file does not mark", () => {
  const bytes = fc.sample(fc.nat(255), { seed: 5, numRuns: 4096 });

  function findingsWith(directives) {
    const { object } = assembled(`BSTART.STD
        BSTOP
        table: .byte 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, ${bytes}
        ${directives}
        after: BSTART.STD RET`);
    const symbols = object.symbols.filter(({ name }) => !name.startsWith("$"));
    return checkObject({ object: { ...object, symbols } }).map(
      ({ code }) => code,
    );
  }

  it("is one error, which hides none after the next symbol", () => {
    expect(findingsWith("")).toEqual(["illegal-instruction", "A17"]);
  });

  it("is no error if its symbol says that it is data", () => {
    expect(
      findingsWith(".type table, @object\n.size table, . - table"),
    ).toEqual(["A17"]);
  });
});

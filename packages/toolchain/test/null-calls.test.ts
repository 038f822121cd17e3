/** Other linkers give address 0 to a weak function that nothing defines. */
import { describe, expect, it } from "vitest";
import { check, run } from "../src/index.ts";

/** Reaches `header`, whose target is address 0, only if `isTaken`. */
function program(header, isTaken) {
  const contents = `
        .globl  _start
_start: BSTART.STD COND, done
        setc.eqi zero, ${Number(isTaken)}
        ${header}
done:   BSTART.SYS
        addi    zero, 7, ->a0
        addi    zero, 93, ->a7
        acrc    1`;
  const files = [
    { name: "main.s", contents },
    { name: "null.s", contents: ".globl absent; .set absent, 0" },
  ];
  return { files };
}

const call = "L.BSTART CALL, absent, ra=done";

describe.each(["fast", "reference"])("on the %s engine", (engine) => {
  it("a call of address 0 that is skipped is no mistake", () => {
    expect(run({ ...program(call, false), engine })).toMatchObject({
      status: 7,
      diagnostics: [],
    });
  });

  it("a call of address 0 that is made traps", () => {
    expect(run({ ...program(call, true), engine }).diagnostics).toMatchObject([
      { code: "bad-target", message: "this block calls address 0" },
    ]);
  });
});

it("a jump to address 0 is an error before the run", () => {
  const { diagnostics } = check(program("L.BSTART DIRECT, absent", false));
  expect(diagnostics).toMatchObject([
    { code: "bad-target", message: "this block's target is outside the code" },
  ]);
});

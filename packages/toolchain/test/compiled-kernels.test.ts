/** What the author of a compiled kernel is told. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { check, link } from "../src/index.ts";

const harness = {
  name: "triple.s",
  contents: readFileSync(
    join(import.meta.dirname, "../../../fixtures/compiled/triple.s"),
  ),
};

it.each([
  ["_Z6tripleIfEvPT_S1_", [], []],
  ["_Z6tripleIfEvPT_S2_", [], ["error symbol"]],
  ["_Z6tripleIfEvPT_S2_", ["_Z6tripleIfEvPT_S2_"], []],
])("a replacement named %s, keeping %j, gets %j", (name, keep, expected) => {
  const contents = `.globl ${name}; ${name}: v.swi.local lc0.uh, [to, lc0<<2, 0]; BSTOP`;
  const { diagnostics } = link({
    files: [harness, { name: "by-hand.s", contents }],
    keep,
  });

  expect(
    diagnostics.map(({ severity, code }) => `${severity} ${code}`),
  ).toEqual(expected);
});

it.each([
  ["E2M1x2", false],
  ["HiF4x2", true],
])("scales in rows get a cure, in a product of %s", (type, isRefused) => {
  const contents = `
    TLOAD.ND2NZ <LB0:32, LB1:16, ${type}>, [a0], ->T<512B>
    TLOAD <LB0:2, LB1:16, E8M0>, [a0], ->T<256B>
    TLOAD.ND2ZN <LB0:16, LB1:32, ${type}>, [a0], ->T<512B>
    TLOAD <LB0:16, LB1:2, E8M0>, [a0], ->T<256B>
    TMATMULMX <M:16, N:16, K:64, ${type}>, T#4, T#3, T#2, T#1, ->ACC<1KB>
    ret`;
  const [{ code, help, notes }] = check({
    files: [{ name: "mx.s", contents }],
  }).diagnostics;

  expect(code).toBe("tile-layout");
  expect(help).toContain("TMOV ND2ZZ");
  expect(notes.join().includes("cannot run here")).toBe(isRefused);
});

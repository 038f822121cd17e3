/** Precedents change no finding: each is what planning every tile block anew would give. */

import { Random, times } from "@linx/test-support/random";
import { checkTileBlock, Precedents } from "@linx/tile-model";
import { afterAll, expect, it, vi } from "vitest";
import { check } from "./checked.ts";

const find = vi.spyOn(Precedents.prototype, "find");
const checkHeader = vi.spyOn(Precedents.prototype, "checkHeader");
afterAll(() => vi.restoreAllMocks());

function withoutPrecedents(action) {
  find.withImplementation(
    () => undefined,
    () => checkHeader.withImplementation(checkTileBlock, action),
  );
}

/** Mostly the first, so that a faultless block comes before its faulty twins. */
const mostly = (random, usual, ...others) =>
  random.oneIn(5) ? random.pick(others) : usual;

/** The same few operations, each time on tiles that were just loaded. */
function randomKernel(random) {
  const load = (hand) =>
    `TLOAD${mostly(random, "", ".ND2NZ")} <Row:${mostly(random, 16, 8)}, Col:16, ${mostly(random, "FP32", "FP16", "S32")}>, [a0], ->${hand}<${mostly(random, "1KB", "2KB")}>`;
  const round = () => [
    load("T"),
    load("U"),
    "BSTART.STD",
    `addi zero, ${mostly(random, 16, 8, 32)}, ->a1`,
    `${random.pick(["TADD", "TMUL"])} <Row:a1, Col:16, FP32>, T#1, U#1, ->M<1KB>`,
    `TSTORE <Row:16, Col:16, FP32>, M#1, [a2]`,
  ];
  return [...times(12, round).flat(), ""].join("\n");
}

it("random kernels have the same findings both ways", () => {
  const codes = times(30, (seed) => {
    const kernel = randomKernel(new Random(seed));
    const findings = check(kernel);
    withoutPrecedents(() => expect(findings, kernel).toEqual(check(kernel)));
    return findings.map(({ code }) => code);
  });

  const uses = find.mock.results.filter(({ value }) => value);
  expect(uses.length).toBeGreaterThan(300);
  expect(codes.flat()).toEqual(
    expect.arrayContaining(["tile-layout", "tile-shape", "tile-type"]),
  );
});

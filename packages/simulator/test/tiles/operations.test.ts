/**
 * Each tile operation against a plain model that goes row by row. A long run takes a share of
 * the test cases, and a quick one a quarter of that. With `LINX_EVERY_CASE=1` it takes all, for every type.
 */

import { tileOperations } from "@linx/isa";
import { everyNth } from "@linx/test-support/sizes";
import { describe, expect, it, vi } from "vitest";
import { TileFile } from "../../src/state/tile-file.ts";
import { Bench } from "./bench.ts";
import { accumulator } from "./models/accumulator.ts";
import { acrossElements } from "./models/across-elements.ts";
import { elementwise } from "./models/elementwise.ts";
import { tma } from "./models/moves.ts";
import { products } from "./models/products.ts";

// An output that is not cleared starts as garbage, so that any byte which its block leaves shows.
const { allocate } = TileFile.prototype;
vi.spyOn(TileFile.prototype, "allocate").mockImplementation(
  function (contents, maker, isOverwritten) {
    const tile = allocate.call(this, contents, maker, isOverwritten);
    if (isOverwritten) tile.bytes.fill(0xa5);
    return tile;
  },
);

/** For each operation, its test cases: functions that add a case to a bench. */
const models = {
  ...tma,
  ...products,
  ...accumulator,
  ...elementwise,
  ...acrossElements,
};

const onlyInLlvm = ["TGATHER", "TSCATTER", "TTRANSPOSE", "TRESHAPE"];
const inBoth = [
  ...Object.keys({ ...tma, ...products, ...accumulator }),
  ..."TADD TSUB TMUL TDIV TMAX TMIN TAND TOR TXOR TSHL TSHR"
    .split(" ")
    .flatMap((name) => [name, `${name}S`]),
  ..."TRELU TPRELU TCVT TEXP TLOG TSQRT TRSQRT TRECIP TEXPANDS".split(" "),
  ..."MAX MIN SUM EXPAND"
    .split(" ")
    .flatMap((ending) => [`TROW${ending}`, `TCOL${ending}`]),
];

/**
 * The first two test cases, which as a rule are the types that kernels use most, and an even
 * spread of the rest. A layout change has at least three test cases in a row, so a long run misses none.
 */
function shareOf(name, turn) {
  if (process.env.LINX_EVERY_CASE) return models[name];

  const isTepl = name in elementwise || name in acrossElements;
  const spacing = isTepl ? 11 : name in products ? 7 : 3;
  const share = models[name].filter(
    (_, at) => at < 2 || (at + turn) % spacing === 0,
  );
  return everyNth(4, share);
}

function verify(seed, dialect, testCases) {
  const bench = new Bench(seed, dialect);
  for (const testCase of testCases) testCase(bench);
  bench.verify();
}

describe("tile operations", () => {
  const seeded = Object.keys(models).map((name, seed) => [name, seed]);

  it.each(seeded)("%s matches its model", (name, seed) => {
    const dialect = onlyInLlvm.includes(name) ? "llvm" : "manual";

    verify(seed, dialect, shareOf(name, seed));
  });

  it("mean the same in the llvm dialect", () => {
    const testCases = inBoth.map((name) => models[name].at(-1));

    verify(0, "llvm", testCases);
  });

  it("all have a model, but for the two that ../system/contexts.test.ts covers", () => {
    const missing = [...tileOperations.keys()].filter(
      (name) => !models[name]?.length,
    );

    expect(missing.sort()).toEqual(["ERCOV", "ESAVE"]);
  });
});

/** The matrices that a plan gives, worked out by hand from docs/reference/tiles.md. */
import { expect, it } from "vitest";
import { matrixText } from "../src/facts.ts";
import { planTileBlock } from "../src/plan.ts";
import { blocksOf, boundsOf } from "./blocks.ts";

function planOf(line, bounds) {
  const [block] = blocksOf([line]).blocks;
  return planTileBlock(block, {
    bounds: bounds ?? boundsOf(block),
    sources: [],
  });
}

// biome-ignore format: a table
it.each([
  ["TLOAD <LB0:30, LB1:3, LB2:32, FP32>, [a0], ->T<1KB>",          ["3x30 FP32 in ND (8x32 in all)"]],
  ["TLOAD <LB0:48, LB1:4, LB2:64, U8>, [a0], ->T<256B>, U<256B>",  ["4x32 U8 in ND (8x32 in all)", "4x16 U8 in ND (8x32 in all)"]],
  ["TLOAD.ND2NZ <LB0:32, LB1:16, E2M1x2>, [a0], ->T<512B>",        ["16x64 E2M1x2 in NZ (16x64 fractals)"]],
  ["TLOAD.ND2ZN <LB0:16, LB1:32, E2M1x2>, [a0], ->T<512B>",        ["64x16 E2M1x2 in ZN (64x16 fractals)"]],
  ["TROWSUM <LB0:30, LB1:8, LB2:32, FP32>, T#1, ->U<256B>",        ["8x1 FP32 in ND"]],
  ["TCOLSUM <LB0:30, LB1:8, LB2:32, FP32>, T#1, ->U<256B>",        ["1x30 FP32 in ND (2x32 in all)"]],
  ["TCMP <LB0:64, LB1:8, FP16>, T#1, T#2, ->U<256B>",              ["8x64 mask in ND (32x64 in all)"]],
  ["TMATMUL <M:10, N:20, K:32, S8>, T#1, T#2, ->ACC<2KB>",         ["10x20 S32 in NZ (16x16 fractals, 16x32 in all)"]],
])("%s makes %j", (line, matrices) => {
  const { results } = planOf(line).plan;

  expect(results.map(({ holds }) => matrixText(holds))).toEqual(matrices);
});

it("gives each side of an MX product its layout and its scales", () => {
  const { plan } = planOf(
    "TMATMULMX.BIAS <M:16, N:32, K:64, E4M3>, T#1, T#2, T#3, T#4, T#5, ->ACC<2KB>",
  );

  expect(plan.sources.map(matrixText)).toEqual([
    "16x64 E4M3 in NZ (16x32 fractals)",
    "16x2 E8M0 in ZZ (16x2 fractals)",
    "64x32 E4M3 in ZN (32x16 fractals)",
    "2x32 E8M0 in NN (2x16 fractals)",
    "1x32 FP32 in ND",
  ]);
});

it("refuses a size only if it is too small for every value of an unknown dimension", () => {
  const product = (size) =>
    planOf(`TMATMUL <M:a0, N:32, K:16, FP16>, T#1, T#2, ->ACC<${size}>`, [
      undefined,
      32,
      16,
    ]);

  expect(product("1KB").fatal.code).toBe("A9.10");
  expect(product("2KB").fatal).toBeUndefined();
});

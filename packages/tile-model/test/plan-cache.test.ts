/** The cache changes nothing: each result is what planning the block anew would give. */
import { Random, times } from "@linx/test-support/random";
import { expect, it } from "vitest";
import { checkTileBlock, planTileBlock } from "../src/plan.ts";
import { PlanCache } from "../src/plan-cache.ts";
import { blocksOf, boundsOf } from "./blocks.ts";

/** Mostly the first, so that a clean block comes before its faulty twins. */
const mostly = (random, usual, ...others) =>
  random.oneIn(5) ? random.pick(others) : usual;

/** The same few operations, each time on tiles that were just loaded. */
function randomKernel(random) {
  const load = (hand) =>
    `TLOAD${mostly(random, "", ".ND2NZ")} <Row:${mostly(random, 16, 8)}, Col:16, ${mostly(random, "FP32", "FP16", "S32")}>, [a0], ->${hand}<${mostly(random, "1KB", "2KB", "512B")}>`;
  const round = () => [
    load("T"),
    load("U"),
    `${random.pick(["TADD", "TMUL"])} <Row:a1, Col:16, FP32>, T#1, U#1, ->M<1KB>`,
    "TSTORE <Row:16, Col:16, FP32>, M#1, [a2]",
  ];
  return times(12, round).flat();
}

/** All but the addresses of its descriptors, which differ between equal blocks. */
const essence = ({ findings, fatal, plan }) => ({
  findings,
  fatal,
  plan: plan && { ...plan, bindings: undefined },
});

it("random kernels have the same plans and findings both ways", () => {
  const codes = new Set();
  const seen = new Set();
  let hits = 0;

  times(30, (seed) => {
    const random = new Random(seed);
    const { image, blocks } = blocksOf(randomKernel(random));
    let tiles = [];
    for (const block of blocks) {
      const count = { TLOAD: 0, TSTORE: 1 }[block.tileFunction.operation.name];
      const bounds = boundsOf(block);
      if (count === undefined) bounds[1] = mostly(random, 16, 8, 32, undefined);
      const context = { bounds, sources: tiles.slice(2 - (count ?? 2)) };

      const cache = new PlanCache(image, block);
      const result = cache.plan(context);
      expect(essence(result)).toEqual(essence(planTileBlock(block, context)));
      expect(cache.checkHeader()).toEqual(checkTileBlock(block));

      if (seen.has(result)) hits++;
      seen.add(result);
      for (const { code } of result.findings) codes.add(code);
      codes.add(result.fatal?.code);
      const [made] = result.plan?.results ?? [];
      tiles = [tiles.at(-1), made && { ...made, producer: block.address }];
    }
  });

  expect(hits).toBeGreaterThan(300);
  expect([...codes]).toEqual(
    expect.arrayContaining(["tile-layout", "tile-shape", "tile-type"]),
  );
});

it("blames the producer of each misread tile, though the tiles are equal", () => {
  const { image, blocks } = blocksOf([
    "TLOAD <LB0:16, FP16>, [a0], ->T<256B>",
    "TABS <LB0:16, S16>, T#1, ->T<256B>",
  ]);
  const [load, read] = blocks.map((block) => new PlanCache(image, block));
  const [made] = load.plan({ bounds: [16], sources: [] }).plan.results;
  const blamed = (producer) =>
    read.plan({ bounds: [16], sources: [{ ...made, producer }] }).findings[0]
      .marks[1][0];

  expect([100, 200, 100].map(blamed)).toEqual([100, 200, 100]);
});

it("keeps apart equal bytes that count pairs and that count elements", () => {
  const { image, blocks } = blocksOf(["TLOAD <LB0:16, S4x2>, [a0], ->T<256B>"]);
  const [inPairs] = blocks;
  const { tileFunction } = inPairs;
  const inElements = {
    ...inPairs,
    tileFunction: { ...tileFunction, unit: tileFunction.type },
  };
  const columnsOf = (block) =>
    new PlanCache(image, block).plan({ bounds: [16], sources: [] }).plan
      .results[0].holds.valid.columns;

  expect([inPairs, inElements].map(columnsOf)).toEqual([32, 16]);
});

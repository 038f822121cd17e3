/** A9, and our rules for the operations of tile blocks. */
import {
  differing,
  type Example,
  guarantee,
  type Rule,
  withBody,
} from "./rule.ts";

const load = (layout: string): string =>
  `TLOAD${layout} <LB0:32, LB1:32, FP16>, [a0], ->T<2KB>`;
const factors = [load(".ND2NZ"), load(".ND2ZN")];
const product = (size = "4KB"): string =>
  `TMATMUL <M:32, N:32, K:32, FP16>, T#2, T#1, ->ACC<${size}>`;
const moveOut = (type = "FP32"): string =>
  `ACCCVT NZ2ND, <Row:32, Col:32, ${type}>, ACC, ->U<4KB>`;

/** A product as a header and its descriptors, which can say more than the one-line form. */
const productBlock = (...last: Example): Example => [
  ...factors,
  "BSTART.CUBE TMATMUL, FP16",
  ...[0, 1, 2].map((bound) => `C.B.DIMI 32, ->lb${bound}`),
  ...last,
];
const intoAcc = "B.IOT t#2, t#1, last, ->acc<4KB>";

const loadFloats = "TLOAD <LB0:16, LB1:4, FP32>, [a0], ->T<256B>";

const fractalReason =
  "The array takes one fractal of each factor in a step, and reads it as one run of bytes.";

// biome-ignore format: a table
export const cubeRules = () => ({
  "A9": guarantee(
    "A CUBE block multiplies matrices, fractal by fractal.",
    "The array of multipliers has one fixed size, and larger matrices are cut to fit it.",
  ),
  "A9.1": {
    text: "A CUBE block has no body.",
    reason: "The matrix unit follows a fixed sequence, and fetches no instructions.",
    kinds: ["static", "trap"],
    wrong: withBody(productBlock(intoAcc, "B.TEXT body")),
    right: productBlock(intoAcc),
  },
  "A9.2": {
    text: "A CUBE block only falls through.",
    reason: "It has no instruction that could choose a branch, and later blocks start while it runs.",
    kinds: ["static"],
    wrong: ["BSTART.CUBE DIRECT, next", "next:", "BSTART.STD"],
    right: [...factors, product(), "BSTART.STD DIRECT, next", "next:", "BSTART.STD"],
  },
  "A9.3": {
    text: "A CUBE block reaches GGPRs and tiles, never memory or system registers.",
    reason: "The matrix unit is wired to the tiles alone, and runs no instruction that could reach further.",
    kinds: ["static", "trap"],
    sameAs: ["A12.1"],
    wrong: [...factors, product(), "ldi [a0, 0], ->a1"],
    right: [...factors, product(), "BSTART.STD", "ldi [a0, 0], ->a1"],
  },
  "A9.4": {
    text: "A CUBE block reads at most 8 tiles and writes at most 4.",
    reason: "Hardware tracks that many tiles for a block of any kind.",
    kinds: ["static", "trap"],
    wrong: productBlock(...Array(4).fill("B.IOT t#2.reuse, t#1.reuse"), intoAcc),
    right: productBlock(intoAcc),
  },
  "A9.5": {
    text: "A matrix product writes ACC and nothing else.",
    reason: "Sums build up in a register beside the multipliers. Moving them out is a step of its own, ACCCVT.",
    kinds: ["static", "trap"],
    ...differing(productBlock, "B.IOT t#2, t#1, last, ->t<4KB>", intoAcc),
  },
  "A9.6": {
    text: "ACC is read only after a product has written it, and before ACCCVT frees it.",
    reason: "ACC is freed as it is moved out, so that the next product can start at once.",
    kinds: ["static", "trap"],
    wrong: [...factors, product(), moveOut(), moveOut()],
    right: [...factors, product(), moveOut()],
  },
  "A9.7": {
    text: "The elements of ACC are FP32, S32 or U32, and are read as what they are.",
    reason: "The adders are 32 bits wide whatever the factors are, so that long sums keep their precision.",
    kinds: ["static", "trap"],
    ...differing((type) => [...factors, product(), moveOut(type)], "FP16", "FP32"),
  },
  "A9.8": {
    text: "The left matrix of a product lies in Nz layout, in fractals of 512 bytes.",
    reason: fractalReason,
    kinds: ["static", "trap"],
    ...differing((layout) => [load(layout), load(".ND2ZN"), product()], "", ".ND2NZ"),
  },
  "A9.9": {
    text: "The right matrix of a product lies in Zn layout, in fractals of 512 bytes.",
    reason: fractalReason,
    kinds: ["static", "trap"],
    ...differing((layout) => [load(".ND2NZ"), load(layout), product()], ".ND2NZ", ".ND2ZN"),
  },
  "A9.10": {
    text: "ACC holds its matrix in whole fractals of 1024 bytes.",
    reason: "One step of the array gives 16 by 16 sums of 4 bytes, however few of them are wanted.",
    kinds: ["static", "trap"],
    ...differing((size) => [...factors, product(size)], "2KB", "4KB"),
  },
} satisfies Record<string, Rule>);

// biome-ignore format: a table
export const tileRules = () => ({
  "store-overlap": {
    text: "The rows that one TSTORE writes do not overlap, and nor do its columns in DN. The stride is in bytes.",
    reason: "A later row would overwrite an earlier one. The usual cause is a stride that counts elements.",
    kinds: ["static", "trap"],
    ...differing(
      (stride) => ["BSTART.STD", `addi zero, ${stride}, ->a1`, loadFloats, "TSTORE <LB0:16, LB1:4, FP32>, T#1, [a0, a1]"],
      16,
      64,
    ),
  },
  "tile-size": {
    text: "A tile is empty or has 256 B to 256 KB. Live tiles have 512 KB in all, and so has the scratch of a block's groups.",
    reason: "Tiles are cut from one store of fixed size, and none is ever spilled to memory.",
    kinds: ["static", "trap"],
    ...differing((size) => withBody([`VPAR body, ->T<${size}>`]), "128B", "256B"),
  },
  "tile-operation": {
    text: "A tile block selects an operation that exists, and gives it the tiles, GGPRs and attributes that it takes.",
    reason: "The header is all that the unit is told, and it has no default for a missing operand.",
    kinds: ["static", "trap"],
    ...differing(
      (tiles) => [loadFloats, "BSTART.TMA TMOV, FP32", "C.B.DIMI 16, ->lb0", "C.B.DIMI 4, ->lb1", `B.IOT ${tiles}`],
      "t#1, last",
      "t#1, last, ->u<256B>",
    ),
  },
  "tile-type": {
    text: "A tile operation has types that it supports, and reads each tile in the type that the tile holds.",
    reason: "No operation converts its inputs unasked, so bits of another type would be read as nonsense.",
    kinds: ["static", "trap"],
    ...differing((type) => [loadFloats, `TABS <LB0:16, LB1:4, ${type}>, T#1, ->T<256B>`], "S32", "FP32"),
  },
  "tile-shape": {
    text: "A matrix fits its tile, in whole fractals, and is read in the shape in which it was written.",
    reason: "The place of each element follows from the dimensions in the header, and must lie in the tile.",
    kinds: ["static", "trap"],
    ...differing((size) => [`TLOAD <LB0:16, LB1:8, FP32>, [a0], ->T<${size}>`], "256B", "512B"),
  },
  "tile-layout": {
    text: "A tile is read in the layout in which it was written.",
    reason: "In another layout the same bytes are other elements.",
    kinds: ["static", "trap"],
    ...differing((layout) => [load(layout), "TROWSUM <LB0:32, LB1:32, FP16>, T#1, ->T<256B>"], ".ND2NZ", ""),
  },
  "empty-tile": {
    text: "A tile operation has no dimension of zero, with which it would move nothing.",
    reason: "Hardware accepts it and leaves the output unwritten, which is seldom what was meant.",
    kinds: ["static", "trap"],
    ...differing((rows) => [`TLOAD <LB0:16, LB1:${rows}, FP32>, [a0], ->T<256B>`], 0, 4),
  },
} satisfies Record<string, Rule>);

/** Layouts and strides against the manual's own formulas and numbers, with no model between. */
import { describe, expect, it } from "vitest";
import { Bench } from "./bench.ts";
import { indexIn, matrixOf, transposed } from "./models/layouts.ts";
import { denseShape } from "./models/shapes.ts";
import { types } from "./models/types.ts";

const { fp16, fp32, u16 } = types;

/** Each element says where it belongs. */
const numbered = (rows, columns) =>
  matrixOf(rows, columns, (i, j) => BigInt(256 * (i + 1) + j));

const strided = (bench, base, stride) =>
  `[${bench.register(base)}, ${bench.register(stride)}]`;

describe("the model of layouts", () => {
  it.each([types.fp64, fp32, fp16, types.s8, types.s4x2])(
    "has the formulas of TLOAD's page, for $name",
    (type) => {
      const [height, width, f] = [128, 64, 256 / type.step];
      const indices = (layout) =>
        matrixOf(height, width, (i, j) =>
          indexIn({ type, layout, height, width }, i, j),
        ).join();
      const formula = (index) => matrixOf(height, width, index).join();

      expect(indices("NZ")).toBe(
        formula((i, j) => Math.floor(j / f) * height * f + i * f + (j % f)),
      );
      expect(indices("ZN")).toBe(
        formula((i, j) => Math.floor(i / f) * width * f + j * f + (i % f)),
      );
    },
  );
});

describe("TLOAD", () => {
  // In Zz it follows two fractals and a row; in Nn, one fractal and three columns.
  it.each([
    ["NZ", 275],
    ["ZN", 561],
    ["ZZ", 2 * 256 + 16 + 3],
    ["NN", 256 + 3 * 16 + 1],
    ["DN", 3 * 32 + 17],
  ])("and TMOV put (17, 3) of 32 x 32 FP16 in %s at %i", (layout, index) => {
    const bench = new Bench(1);
    const lone = matrixOf(32, 32, (i, j) => BigInt(i === 17 && j === 3));
    bench.load(lone, { ...denseShape(fp16, 32, 32), layout });

    const flat = matrixOf(1, 1024, (_, at) => BigInt(at === index));
    bench.expect(flat, denseShape(fp16, 1, 1024), "T#1");
    bench.verify();
  });

  it("and TSTORE count a stride in bytes, and leave what lies beside a window", () => {
    const bench = new Bench(2);
    const wide = numbered(20, 40);
    const source = bench.matrixRegion(fp32, wide, 0);
    source.region.initial = source.bytes;

    const window = wide.slice(2, 18).map((row) => row.slice(5, 21));
    const from = strided(bench, source.region.address + 2 * 160 + 5 * 4, 160);
    bench.emit(`TLOAD <LB0:16, LB1:16, FP32>, ${from}, ->T<1KB>`);

    const target = bench.matrixRegion(fp32, window, 36);
    target.region.final = target.bytes;
    const to = strided(bench, target.region.address, 100);
    bench.emit(`TSTORE <LB0:16, LB1:16, FP32>, T#1, ${to}`);
    bench.verify();
  });

  it("makes the same tile of a strided matrix by columns as of one by rows", () => {
    const bench = new Bench(3);
    const matrix = numbered(13, 27);
    const frame = { type: fp32, layout: "NZ", width: 32, size: 2048 };

    for (const [change, lines, gap] of [
      ["ND2NZ", matrix, 20],
      ["DN2NZ", transposed(matrix), 12],
    ]) {
      bench.try(
        `TLOAD.${change} <LB0:27, LB1:13, LB2:32, FP32, Zero>`,
        bench.input(fp32, lines, gap),
        "->U<2KB>",
      );
      bench.expect(matrix, frame);
    }
    bench.verify();
  });

  it("repeats a row with a stride of zero, and goes upward with a negative one", () => {
    const bench = new Bench(4);
    const matrix = numbered(4, 8);
    const { region, bytes } = bench.matrixRegion(fp16, matrix, 0);
    region.initial = bytes;

    for (const [stride, rows] of [
      [0n, matrix.map(() => matrix[3])],
      [-16n, matrix.toReversed()],
    ]) {
      const lastRow = strided(bench, region.address + 48, stride);
      bench.try(`TLOAD <LB0:8, LB1:4, FP16>, ${lastRow}, ->U<256B>`);
      bench.expect(rows, denseShape(fp16, 4, 8));
    }
    bench.verify();
  });
});

describe("a vector block", () => {
  const copy = `
    copy: v.lhui.local [ta, lc0<<1, 0], ->vt.h
    v.shi.local vt#1.uh, [to, lc0<<1, 0]
    BSTOP`;

  function emitCopy(bench, hand) {
    bench.emit(`
      BSTART.VPAR VS8
      B.DIM zero, 1024, ->lb0
      B.IOT t#1, last, ->${hand}<2KB>
      B.TEXT copy`);
  }

  it.each(["NZ", "ZN"])("sees the true bytes of %s", (layout) => {
    const bench = new Bench(5);
    const [matrix, shape] = [numbered(32, 32), denseShape(u16, 32, 32)];
    bench.load(matrix, { ...shape, layout });
    emitCopy(bench, "u");

    bench.expect(matrix, { ...shape, layout });
    bench.verify(copy);
  });

  it("can make the operands of a product, which are then only bytes", () => {
    const bench = new Bench(6);
    const [left, shape] = [numbered(32, 32), denseShape(u16, 32, 32)];
    const shift = matrixOf(32, 32, (i, j) => BigInt(i === j + 1));
    bench.load(left, { ...shape, layout: "NZ" });
    emitCopy(bench, "m");
    bench.load(shift, { ...shape, layout: "ZN" });
    emitCopy(bench, "n");
    bench.try("TMATMUL <M:32, N:32, K:32, U16>, M#1, N#1, ->ACC<4KB>");
    bench.emit("ACCCVT NZ2ND, <Row:32, Col:32, U32, U16>, ACC, ->U<2KB>");

    const shifted = left.map((row) => [...row.slice(1), 0n]);
    bench.expect(shifted, shape);
    bench.verify(copy);
  });
});

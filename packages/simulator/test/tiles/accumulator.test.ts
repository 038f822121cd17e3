import { it } from "vitest";
import { Bench } from "./bench.ts";
import { matrixOf } from "./models/layouts.ts";
import { operandShape } from "./models/products.ts";
import { denseShape } from "./models/shapes.ts";
import { types } from "./models/types.ts";

const { s32 } = types;

it("ACC holds zeros around a product, whatever a larger one has left there", () => {
  const bench = new Bench(1);
  const k = 16;
  const ones = (layout, rows, columns) =>
    bench.load(
      matrixOf(rows, columns, () => 1n),
      operandShape(s32, layout, rows, columns),
    );
  const multiply = (m, n) => {
    ones("NZ", m, k);
    ones("ZN", k, n);
    bench.emit(`TMATMUL <M:${m}, N:${n}, K:${k}, S32>, T#2, T#1, ->ACC<4KB>`);
  };

  multiply(32, 32);
  multiply(19, 21);
  bench.emit("ACCCVT NZ2ND, <Row:32, Col:32, S32>, ACC, ->U<4KB>");

  const sums = matrixOf(32, 32, (i, j) => BigInt(i < 19 && j < 21 ? k : 0));
  bench.expect(sums, denseShape(s32, 32, 32));
  bench.verify();
});

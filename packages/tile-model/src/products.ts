/** The matrices of CUBE blocks. Their extents follow from M, N and K, and not from the sizes of tiles. */
import { sizeText } from "@linx/diagnostics";
import {
  accumulatorFractal,
  type DataType,
  dataTypes,
  type Matrix,
  type ProductWork,
  productType,
  type RuleCode,
  type Shape,
  type SourceRole,
  scaleBlock,
  scaledDepthUnit,
  type TileLayout,
} from "@linx/isa";
import { rolesOf, secondTypeOf } from "./call.ts";
import { holdingOf, matrixText, shapeText } from "./facts.ts";
import { type Misreading, misreadingOf } from "./misreading.ts";
import type { Matrices } from "./plan.ts";
import { type Planner, snug } from "./planner.ts";
import { leastBytesOf, mayBeMultiple } from "./unknowns.ts";

export function planProduct(planner: Planner, work: ProductWork): Matrices {
  const { call } = planner;
  const [m, n, k] = planner.bounds;
  const [leftType, rightType] = [call.type, secondTypeOf(call)];
  const rows = work.isVector ? Math.min(m, 1) : m;
  const result = accumulator(productType(work, leftType, rightType), {
    rows,
    columns: n,
  });

  const room = planner.outputRoom();
  const needed = leastBytesOf(result);
  if (needed > (room.size ?? 0)) {
    planner.refuse(
      "A9.10",
      `this ${shapeText(result.valid)} product needs a ${sizeText(needed)} accumulator and was given ${sizeText(room.size ?? 0)}`,
      room,
      `ACC has 4 bytes for each element, in whole fractals of ${shapeText(accumulatorFractal)}`,
    );
  }
  if (
    work.isScaled &&
    [leftType.bits, rightType.bits].includes(8) &&
    !mayBeMultiple(k, scaledDepthUnit)
  ) {
    const message = `with 8-bit elements, K is a multiple of ${scaledDepthUnit}, and this one is ${k}`;
    planner.refuse("tile-shape", message, { mark: [call.block.address] });
  }

  // The pages of TGEMVMX have the left side in ND, against A9.8.
  const left = (
    index: number,
    type: DataType,
    layout: TileLayout,
    columns: number,
  ): Matrix => {
    const held = planner.source(index)?.holds?.layout;
    const isRow = work.isVector && (held ? held === "ND" : work.isScaled);
    const valid = { rows, columns };
    return isRow
      ? snug(type, "ND", valid)
      : { ...snug(type, layout, { rows: m, columns }), valid };
  };
  const scales = Math.ceil(k / scaleBlock);
  const wanted = (role: SourceRole, index: number): Matrix => {
    if (role === "left matrix") return left(index, leftType, "NZ", k);
    if (role === "left scales")
      return left(index, dataTypes.E8M0, "ZZ", scales);
    if (role === "right matrix")
      return snug(rightType, "ZN", { rows: k, columns: n });
    if (role === "right scales")
      return snug(dataTypes.E8M0, "NN", { rows: scales, columns: n });
    return snug(result.type, "ND", { rows: 1, columns: n });
  };

  const sources = rolesOf(call).map(
    (role, index) =>
      role &&
      planner.read(
        index,
        role,
        wanted(role, index),
        role === "bias" ? "vector" : "numbers",
      ),
  );
  return {
    sources,
    accumulator:
      work.start === "accumulator"
        ? readAccumulator(planner, result)
        : undefined,
    outputs: [holdingOf(result, false)],
  };
}

export function planDrain(planner: Planner): Matrices {
  const { call } = planner;
  const [rows, columns] = planner.bounds;
  const valid = { rows, columns };
  const { layout, canon } = call.bindings.attributes;
  const type = secondTypeOf(call);
  const source = readAccumulator(planner, accumulator(call.type, valid));

  const result =
    layout || canon
      ? snug(type, layout?.to ?? "NZ", valid)
      : accumulator(type, valid);
  const maxima = snug(type, "ND", { rows, columns: 1 });
  const outputs = [result, maxima].slice(0, call.bindings.outputTiles.length);
  return {
    sources: [],
    accumulator: source,
    outputs: outputs.map((matrix, index) =>
      planner.padded(planner.fitting(matrix, planner.outputRoom(index))),
    ),
  };
}

function accumulator(type: DataType, valid: Shape): Matrix {
  return snug(type, "NZ", valid, accumulatorFractal);
}

const accumulatorRules: Readonly<Partial<Record<Misreading, RuleCode>>> = {
  type: "A9.7",
  padding: "unwritten",
};

function readAccumulator(planner: Planner, wanted: Matrix): Matrix {
  const { block, operation } = planner.call;
  const { holds, size, producer } = planner.around.accumulator ?? {};
  if (!holds || producer === undefined) return wanted;

  const fault =
    wanted.type === holds.type ? misreadingOf(wanted, holds, "bits") : "type";
  if (fault) {
    planner.findings.push({
      code: accumulatorRules[fault] ?? "tile-shape",
      message: `${operation.name} reads ${matrixText(wanted)}, and ACC holds ${matrixText(holds)}`,
      marks: [[block.address], [producer, "ACC was written here"]],
      help:
        fault === "shape"
          ? "in CUBE blocks, lb0 counts rows and lb1 columns"
          : undefined,
      isAdvice: fault === "padding",
    });
  }
  return planner.fitting(wanted, { size, producer, mark: [block.address] });
}

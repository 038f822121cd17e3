/** The matrices of CUBE blocks. Their extents follow from M, N and K, and not from the sizes of tiles. */
import { sizeText } from "@linx/diagnostics";
import {
  accumulatorFractal,
  accumulatorMatrix,
  type Matrix,
  minimalMatrix,
  type ProductWork,
  productType,
  type SourceRole,
  scaledDepthUnit,
  sourceShapes,
} from "@linx/isa";
import { rolesOf, secondTypeOf } from "./call.ts";
import { shapeText } from "./facts.ts";
import type { Matrices, Planner } from "./planner.ts";
import { checkSums } from "./source-checks.ts";
import { leastBytesOf, mayBeMultiple } from "./unknowns.ts";

export function planProduct(
  planner: Planner,
  { isVector, isScaled, start }: ProductWork,
): Matrices {
  const { call, context } = planner;
  const [m, n, k] = planner.bounds;
  const types = [call.type, secondTypeOf(call)] as const;
  const rows = isVector ? Math.min(m, 1) : m;
  const type = productType(call.operation, ...types);
  const result = accumulatorMatrix(type, { rows, columns: n });

  const tile = planner.output();
  const needed = leastBytesOf(result);
  if (needed > tile.size) {
    const message = `this ${shapeText(result.valid)} product needs a ${sizeText(needed)} accumulator and was given ${sizeText(tile.size)}`;
    const help = `ACC has 4 bytes for each element, in whole fractals of ${shapeText(accumulatorFractal)}`;
    planner.refuse("A9.10", message, tile, help);
  }
  const hasBytes = types.some(({ bits }) => bits === 8);
  if (isScaled && hasBytes && !mayBeMultiple(k, scaledDepthUnit)) {
    const message = `with 8-bit elements, K is a multiple of ${scaledDepthUnit}, and this one is ${k}`;
    planner.refuse("tile-shape", message);
  }

  const read = (index: number, role: SourceRole): Matrix => {
    const shape = sourceShapes[role];
    if (!isVector || shape.rows !== "rows") return planner.read(index, role);

    // TGEMV reads one row of its left side. The pages of TGEMVMX have that in ND, against A9.8.
    const whole = planner.matrixOf(shape);
    const valid = { ...whole.valid, rows };
    const held = context.sources[index]?.holds?.layout;
    const isRow = held ? held === "ND" : isScaled;
    const row = isRow
      ? minimalMatrix(whole.type, "ND", valid)
      : { ...whole, valid };
    return planner.readAs(index, role, row);
  };
  return {
    sources: rolesOf(call).map((role, index) => role && read(index, role)),
    accumulator:
      start === "accumulator" ? readSums(planner, result) : undefined,
    outputs: [planner.padded(result)],
  };
}

export function planDrain(planner: Planner): Matrices {
  const { call, valid } = planner;
  const { attributes, outputTiles } = call.bindings;
  const { layout, canon } = attributes;
  const type = secondTypeOf(call);
  const accumulator = readSums(planner, accumulatorMatrix(call.type, valid));

  const result =
    layout || canon
      ? minimalMatrix(type, layout?.to ?? "NZ", valid)
      : accumulatorMatrix(type, valid);
  const outputs = [planner.padded(planner.fitting(result, planner.output()))];
  if (outputTiles.length > 1) outputs.push(planner.write("column", 1));
  return { sources: [], accumulator, outputs };
}

function readSums(planner: Planner, wanted: Matrix): Matrix {
  const finding = checkSums(planner, wanted);
  if (finding) planner.findings.push(finding);

  const { size, producer } = planner.context.accumulator ?? {};
  const mark = [planner.block.address] as const;
  return planner.fitting(wanted, { size, producer, mark });
}

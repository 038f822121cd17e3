/** The TEPL operations whose matrices do not follow from the roles of their operands alone. */
import {
  dataTypes,
  histogramByteOf,
  type Matrix,
  minimalMatrix,
  sourceShapes,
} from "@linx/isa";
import type { Matrices, Planner } from "./planner.ts";

export function planReshape(planner: Planner): Matrices {
  const source = planner.filling(planner.call.type, "ND", planner.input(0));
  return { sources: [source], outputs: [planner.write()] };
}

/** The tile that the indices point into may have any number of rows. */
export function planIndexed(
  planner: Planner,
  direction: "gatherRows" | "scatterRows",
): Matrices {
  const allRows = (matrix: Matrix): Matrix => ({
    ...matrix,
    valid: { ...matrix.valid, rows: matrix.extent.rows },
  });
  const indices = planner.read(1, "indices");
  if (direction === "scatterRows") {
    const sources = [planner.read(0, "matrix"), indices];
    const output = planner.padded(allRows(planner.write("row")));
    return { sources, outputs: [output] };
  }

  const firstRow = { ...planner.valid, rows: 1 };
  const { type } = planner.call;
  const table = planner.filling(type, "ND", planner.input(0), firstRow);
  const held = planner.context.sources[0]?.holds?.valid.rows ?? 1;
  const rows = Math.min(table.extent.rows, held);
  planner.check(0, "matrix", { ...table, valid: { ...firstRow, rows } });
  return { sources: [allRows(table), indices], outputs: [planner.write()] };
}

export function planHistogram(planner: Planner): Matrices {
  const { call, valid, context } = planner;
  const source = planner.read(0, "matrix");

  // U16 has a filter for each row, and U32 one for each higher byte.
  const higherBytes =
    call.type.bits / 8 - 1 - histogramByteOf(call.bindings.attributes);
  const isByRow = call.type.bits === 16 && higherBytes > 0;
  const rows = isByRow ? valid.rows : higherBytes;
  const holds = rows === 0 ? undefined : context.sources[1]?.holds;
  const type = holds
    ? planner.matrixOf(sourceShapes.filter, 1).type
    : dataTypes.U8;
  const columns = !holds || holds.valid.rows <= 1 ? 1 : holds.extent.columns;
  const filter = planner.readAs(1, "filter", {
    ...minimalMatrix(type, "ND", { rows, columns: 1 }),
    extent: { rows, columns },
  });

  // The bits of the padding hold the number of the byte.
  const counts = { ...planner.write(), isPadded: false };
  return { sources: [source, filter], outputs: [counts] };
}

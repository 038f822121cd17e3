/** The matrices of TEPL blocks, which all lie by rows. */
import {
  type DataType,
  dataTypes,
  type ElementWork,
  histogramByteOf,
  histogramColumns,
  isInteger,
  type Matrix,
  maskType,
  type ReductionWork,
  type Shape,
} from "@linx/isa";
import { secondTypeOf } from "./call.ts";
import { type Holding, holdingOf } from "./facts.ts";
import type { Matrices } from "./plan.ts";
import { type Planner, snug } from "./planner.ts";

export function planElements(
  planner: Planner,
  { gives }: ElementWork,
): Matrices {
  const type = gives === "mask" ? maskType : secondTypeOf(planner.call);
  return { sources: readSources(planner), outputs: [filled(planner, type)] };
}

export function planReduction(
  planner: Planner,
  { gives }: ReductionWork,
): Matrices {
  const sources = readSources(planner);
  const { type } = planner.call;
  const valid = vectorOf(planner, gives);
  const output =
    gives === "row"
      ? filled(planner, type, valid)
      : dense(planner, type, valid);
  return { sources, outputs: [output] };
}

export function planTranspose(planner: Planner): Matrices {
  const { rows, columns } = planner.valid;
  const sources = readSources(planner);
  return {
    sources,
    outputs: [
      dense(planner, planner.call.type, { rows: columns, columns: rows }),
    ],
  };
}

export function planReshape(planner: Planner): Matrices {
  const { type } = planner.call;
  const source = planner.filling(type, "ND", planner.sourceRoom(0));
  return { sources: [source], outputs: [filled(planner, type)] };
}

/** The tile that the indices point into may have any number of rows. */
export function planIndexed(
  planner: Planner,
  direction: "gatherRows" | "scatterRows",
): Matrices {
  const { type } = planner.call;
  const allRows = (matrix: Matrix): Matrix => ({
    ...matrix,
    valid: { rows: matrix.extent.rows, columns: matrix.valid.columns },
  });
  const firstRow = vectorOf(planner, "row");
  const indices = planner.readFilling(
    1,
    "indices",
    planner.indexType(1, "indices", 8),
    "bits",
  );

  if (direction === "scatterRows") {
    const source = planner.readFilling(0, "matrix", type, "bits");
    const output = allRows(
      planner.filling(type, "ND", planner.outputRoom(), firstRow),
    );
    return { sources: [source, indices], outputs: [planner.padded(output)] };
  }

  const table = planner.filling(type, "ND", planner.sourceRoom(0), firstRow);
  const rows = Math.min(
    table.extent.rows,
    planner.source(0)?.holds?.valid.rows ?? 1,
  );
  planner.judge(
    0,
    "matrix",
    { ...table, valid: { ...firstRow, rows } },
    "bits",
  );
  return {
    sources: [allRows(table), indices],
    outputs: [filled(planner, type)],
  };
}

export function planHistogram(planner: Planner): Matrices {
  const { call, valid } = planner;
  const source = planner.readFilling(0, "matrix", call.type, "numbers");

  // U16 has a filter for each row, and U32 one for each higher byte.
  const higherBytes =
    call.type.bits / 8 - 1 - histogramByteOf(call.bindings.attributes);
  const isByRow = call.type.bits === 16 && higherBytes > 0;
  const rows = isByRow ? valid.rows : higherBytes;
  const holds = rows === 0 ? undefined : planner.source(1)?.holds;
  const column = snug(
    holds ? planner.indexType(1, "filter", 8) : dataTypes.U8,
    "ND",
    { rows, columns: 1 },
  );
  const columns = !holds || holds.valid.rows <= 1 ? 1 : holds.extent.columns;
  const filter = planner.read(
    1,
    "filter",
    { ...column, extent: { rows, columns } },
    "bits",
  );

  const counts = dense(planner, secondTypeOf(call), {
    rows: valid.rows,
    columns: histogramColumns,
  });
  return {
    sources: [source, filter],
    outputs: [holdingOf(counts, false)],
  };
}

function readSources(planner: Planner): Matrix[] {
  const { operation, type } = planner.call;
  const isBitwise =
    operation.types.every(isInteger) || operation.work.kind === "transpose";

  return operation.sources.map((role, index) => {
    if (role === "column" || role === "row")
      return planner.read(
        index,
        role,
        snug(type, "ND", vectorOf(planner, role)),
        "vector",
      );
    return planner.readFilling(
      index,
      role,
      role === "mask" ? maskType : type,
      isBitwise ? "bits" : "numbers",
    );
  });
}

function vectorOf({ valid }: Planner, vector: "column" | "row"): Shape {
  return vector === "column" ? { ...valid, columns: 1 } : { ...valid, rows: 1 };
}

function filled(planner: Planner, type: DataType, valid?: Shape): Holding {
  return planner.padded(
    planner.filling(type, "ND", planner.outputRoom(), valid),
  );
}

/** An output whose rows are as long as its valid ones, whatever LB2 is. */
function dense(planner: Planner, type: DataType, valid: Shape): Holding {
  return planner.padded(
    planner.fitting(snug(type, "ND", valid), planner.outputRoom()),
  );
}

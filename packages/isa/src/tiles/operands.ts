/** The matrices that tile operations read and write, by the role that each has. */
import { type DataType, dataTypes, maskType, rawBytes } from "./data-types.ts";
import type { TileLayout } from "./layouts.ts";

/** The block's valid rows or columns, its K, the number of MX scales along K, or a constant. */
export type Dimension = "rows" | "columns" | "depth" | "scales" | number;

/**
 * How closely a source must match what is read from it. `numbers` asks for the type,
 * `bits` only for its width, and `bytes` takes any layout. `vector` is `numbers`, and
 * takes no matrix for a row or a column.
 */
export type Match = "bytes" | "bits" | "numbers" | "vector";

export interface OperandShape {
  /** That of BSTART, of B.DATR or of ACC, or else one of its own. An `index` is as wide as its tile's elements. */
  readonly type: "first" | "second" | "sums" | "index" | DataType;
  readonly layout: TileLayout;
  readonly rows: Dimension;
  readonly columns: Dimension;
  /** Set where it has LB2 columns, and as many rows as its tile has room for. Any other is padded only to whole fractals. */
  readonly fills?: true;
  /** The operation's, unless given. */
  readonly match?: Match;
  /** Of an index. */
  readonly leastBits?: number;
  /** What a tile in another layout or shape breaks, if the manual has a rule for that. */
  readonly rule?: "A9.8" | "A9.9";
}

const { E8M0 } = dataTypes;

/** A row of THISTOGRAM's result has a count for each value of a byte. */
export const histogramColumns = 256;

// biome-ignore format: a table
const sources = {
  matrix:         { type: "first",  layout: "ND", rows: "rows",   columns: "columns", fills: true },
  mask:           { type: maskType, layout: "ND", rows: "rows",   columns: "columns", fills: true },
  offsets:        { type: "index",  layout: "ND", rows: "rows",   columns: "columns", fills: true, leastBits: 16 },
  indices:        { type: "index",  layout: "ND", rows: "rows",   columns: "columns", fills: true, leastBits: 8 },
  column:         { type: "first",  layout: "ND", rows: "rows",   columns: 1,         match: "vector" },
  row:            { type: "first",  layout: "ND", rows: 1,        columns: "columns", match: "vector" },
  filter:         { type: "index",  layout: "ND", rows: "rows",   columns: 1,         match: "bits", leastBits: 8 },
  state:          { type: rawBytes, layout: "ND", rows: 1,        columns: "columns" },
  "left matrix":  { type: "first",  layout: "NZ", rows: "rows",   columns: "depth",   rule: "A9.8" },
  "left scales":  { type: E8M0,     layout: "ZZ", rows: "rows",   columns: "scales" },
  "right matrix": { type: "second", layout: "ZN", rows: "depth",  columns: "columns", rule: "A9.9" },
  "right scales": { type: E8M0,     layout: "NN", rows: "scales", columns: "columns" },
  bias:           { type: "sums",   layout: "ND", rows: 1,        columns: "columns", match: "vector" },
} satisfies Record<string, OperandShape>;

// biome-ignore format: a table
const results = {
  matrix:    { type: "second", layout: "ND", rows: "rows",    columns: "columns", fills: true },
  mask:      { type: maskType, layout: "ND", rows: "rows",    columns: "columns", fills: true },
  row:       { type: "second", layout: "ND", rows: 1,         columns: "columns", fills: true },
  column:    { type: "second", layout: "ND", rows: "rows",    columns: 1 },
  transpose: { type: "second", layout: "ND", rows: "columns", columns: "rows" },
  counts:    { type: "second", layout: "ND", rows: "rows",    columns: histogramColumns },
} satisfies Record<string, OperandShape>;

/** A `column` or a `row` is repeated across the matrix. */
export type SourceRole = keyof typeof sources;
export type ResultRole = keyof typeof results;

export const sourceShapes: Readonly<Record<SourceRole, OperandShape>> = sources;
export const resultShapes: Readonly<Record<ResultRole, OperandShape>> = results;

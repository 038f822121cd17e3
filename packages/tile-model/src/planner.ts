/** The steps of which every plan is made: fitting matrices into tiles, and reading them out of others. */
import type { Block, Finding, Mark } from "@linx/blocks";
import { sizeText } from "@linx/diagnostics";
import {
  bytesOf,
  type DataType,
  type Dimension,
  dataTypes,
  dimensionsOf,
  isInteger,
  type Match,
  type Matrix,
  minimalMatrix,
  type OperandShape,
  productType,
  type RuleCode,
  resultShapes,
  type Shape,
  type SourceRole,
  scaleBlock,
  sourceShapes,
  type TileLayout,
  tileLimits,
  unpacked,
} from "@linx/isa";
import { madeAt, secondTypeOf, type TileCall, tileMark } from "./call.ts";
import {
  matrixText,
  type StoredMatrix,
  shapeText,
  type TileContents,
  type TileContext,
} from "./facts.ts";
import { checkSource, secondTypeHint } from "./source-checks.ts";
import { leastBytesOf, mayBeMultiple, unknownCount } from "./unknowns.ts";

/** What a block reads and writes. */
export interface Matrices {
  /** By source. One that the block ignores is a gap. */
  readonly sources: readonly (Matrix | undefined)[];
  /** As it reads ACC, if it does. */
  readonly accumulator?: Matrix;
  readonly outputs: readonly StoredMatrix[];
  /** What a copy keeps of its source, in place of the matrix that it writes. */
  readonly keeps?: Omit<TileContents, "size">;
  /** Set where it moves all the bytes of a tile, whatever they mean: a copy or a spill. */
  readonly isVerbatim?: boolean;
  /** Set where what its output holds depends on something that is not known. */
  readonly isUncertain?: boolean;
}

/** Thrown for a fault after which the block has no meaning, even if its rule is allowed. */
export class Fatal {
  readonly finding: Finding;

  constructor(finding: Finding) {
    this.finding = finding;
  }
}

/** A tile that a matrix must fit. Its size may be unknown before a run. */
export interface TileOperand {
  readonly size?: number;
  readonly mark: Mark;
  readonly producer?: number;
}

const indexTypes = [dataTypes.U8, dataTypes.U16, dataTypes.U32, dataTypes.U64];

const unitsOf = ({ name, pairOf }: DataType): string =>
  `${name} ${pairOf ? "pairs" : "elements"}`;

export class Planner {
  readonly block: Block;
  readonly call: TileCall;
  readonly context: TileContext;
  /** LB0 to LB2. unknowns.ts says what stands for one that is not known. */
  readonly bounds: readonly [number, number, number];
  readonly valid: Shape;
  /** The findings after which the block can still be planned. Any other is thrown as `Fatal`. */
  readonly findings: Finding[] = [];

  constructor(block: Block, call: TileCall, context: TileContext) {
    const given: number[] = [];
    for (const { dimension } of call.bindings.dimensions)
      given[dimension] = context.bounds[dimension] ?? unknownCount;

    this.block = block;
    this.call = call;
    this.context = context;
    const { bounds, valid } = dimensionsOf(call.operation, given);
    this.bounds = bounds;
    this.valid = valid;
  }

  input(index: number): TileOperand {
    const { size, producer } = this.context.sources[index] ?? {};
    return { size, producer, mark: tileMark(this.block, "inputs", index) };
  }

  output(index = 0): TileOperand & { readonly size: number } {
    const size = this.call.bindings.outputTiles[index]?.bytes ?? 0;
    return { size, mark: tileMark(this.block, "output", index) };
  }

  refuse(
    code: RuleCode,
    message: string,
    tile?: TileOperand,
    help?: string,
  ): never {
    const marks: Finding["marks"] = [
      tile?.mark ?? [this.block.address],
      ...madeAt(tile?.producer),
    ];
    throw new Fatal({ code, message, cause: message, marks, help });
  }

  /** The least matrix of a shape. `index` is the source that has it. */
  matrixOf(shape: OperandShape, index = 0): Matrix {
    const [, , depth] = this.bounds;
    const counts = {
      ...this.valid,
      depth,
      scales: Math.ceil(depth / scaleBlock),
    };
    const count = (dimension: Dimension): number =>
      typeof dimension === "number" ? dimension : counts[dimension];
    return minimalMatrix(this.#typeOf(shape, index), shape.layout, {
      rows: count(shape.rows),
      columns: count(shape.columns),
    });
  }

  #typeOf({ type, leastBits = 0 }: OperandShape, index: number): DataType {
    const { call } = this;
    if (type === "first") return call.unit;
    if (type === "second") return secondTypeOf(call);
    if (type === "sums")
      return productType(call.operation, call.type, secondTypeOf(call));
    return type === "index" ? this.#indexType(index, leastBits) : type;
  }

  /** The unsigned type of a source whose width no descriptor gives. */
  #indexType(index: number, leastBits: number): DataType {
    const source = this.context.sources[index];
    if (!source) return dataTypes.U16;

    const { holds, storedBits } = source;
    const bits = holds?.type.bits ?? storedBits;
    const type = indexTypes.find(
      (each) => each.bits === bits && bits >= leastBits,
    );
    if (type && (!holds || isInteger(holds.type))) return type;

    const has = holds
      ? `holds ${holds.type.name}`
      : `was made by a body whose stores to it ${bits ? `have ${bits} bits` : "have no single width"}`;
    return this.refuse(
      "tile-type",
      `the ${this.call.operation.sources[index]} are integers of ${leastBits} to 64 bits, and this tile ${has}`,
      this.input(index),
      holds
        ? "TCVT converts it"
        : "a TMOV with the right type says what it holds",
    );
  }

  /** Reads a source in the shape of its role. */
  read(index: number, role: SourceRole, match?: Match): Matrix {
    const shape = sourceShapes[role];
    const matrix = this.matrixOf(shape, index);
    if (!shape.fills) return this.readAs(index, role, matrix, match);

    // What it holds is checked before its size, since a tile that is too small mostly holds something else.
    const extent = { rows: this.valid.rows, columns: this.bounds[2] };
    if (!(this.valid.columns > extent.columns))
      this.check(index, role, { ...matrix, extent }, match);
    return this.filling(matrix.type, shape.layout, this.input(index));
  }

  readAs(
    index: number,
    role: SourceRole,
    matrix: Matrix,
    match?: Match,
  ): Matrix {
    this.check(index, role, matrix, match);
    const held = this.context.sources[index]?.holds?.type;
    const help = secondTypeHint(this.call, role, held);
    return this.fitting(matrix, this.input(index), help);
  }

  check(
    index: number,
    role: SourceRole,
    wanted: Matrix,
    match = sourceShapes[role].match ?? this.call.operation.match ?? "numbers",
  ): void {
    const finding = checkSource(this, index, role, unpacked(wanted), match);
    if (finding) this.findings.push(finding);
  }

  /** Writes an output in the shape of its role. */
  write(
    role = this.call.operation.result ?? "matrix",
    index = 0,
  ): StoredMatrix {
    const shape = resultShapes[role];
    const matrix = this.matrixOf(shape);
    const tile = this.output(index);
    return this.padded(
      shape.fills
        ? this.filling(matrix.type, shape.layout, tile, matrix.valid)
        : this.fitting(matrix, tile),
    );
  }

  /** An output, with the block's padding. */
  padded(matrix: Matrix): StoredMatrix {
    const { bindings, operation } = this.call;
    const isPadded =
      bindings.attributes.padding !== undefined &&
      operation.attributes.includes("padding");
    return { ...matrix, isPadded };
  }

  /** A matrix of LB2 columns, with as many rows as the tile has room for. */
  filling(
    type: DataType,
    layout: TileLayout,
    tile: TileOperand,
    valid = this.valid,
  ): Matrix {
    const [, , columns] = this.bounds;
    const least = minimalMatrix(type, layout, valid);
    if (valid.columns > columns)
      this.refuse(
        "tile-shape",
        `the ${valid.columns} valid columns of lb0 exceed the ${columns} columns of lb2`,
      );
    if (columns === 0) return least;
    if (Number.isNaN(columns)) this.fitting(least, tile);

    const { size } = tile;
    const rows =
      size === undefined
        ? least.extent.rows
        : Math.floor((8 * size) / (columns * type.bits));
    if (valid.rows > rows) {
      const extent = { ...least.extent, columns };
      const needed = 2 ** Math.ceil(Math.log2(bytesOf({ ...least, extent })));
      const enough = Math.max(needed, tileLimits.smallest);
      const message = `${sizeText(size ?? 0)} has room for ${rows} ${rows === 1 ? "row" : "rows"} of ${columns} ${unitsOf(type)}, and lb1 asks for ${valid.rows}`;
      const help = `that many rows need a tile of ${sizeText(enough)}`;
      this.refuse("tile-shape", message, tile, help);
    }
    return this.inWholeFractals({ ...least, extent: { rows, columns } }, tile);
  }

  inWholeFractals(matrix: Matrix, tile: TileOperand): Matrix {
    const { type, layout, extent, fractal } = matrix;
    if (
      mayBeMultiple(extent.rows, fractal.rows) &&
      mayBeMultiple(extent.columns, fractal.columns)
    )
      return matrix;

    const message = `a tile of ${shapeText(extent)} ${unitsOf(type)} is no whole number of ${layout} fractals, which are ${shapeText(fractal)}`;
    const help =
      "lb2 gives the columns, and the rows are as many as the tile's size has room for";
    return this.refuse("tile-shape", message, tile, help);
  }

  fitting(matrix: Matrix, tile: TileOperand, help?: string): Matrix {
    const needed = leastBytesOf(matrix);
    if (tile.size === undefined || needed <= tile.size) return matrix;

    const message = `${matrixText(unpacked(matrix))} needs a tile of ${sizeText(needed)}, and this one has ${sizeText(tile.size)}`;
    return this.refuse("tile-shape", message, tile, help);
  }
}

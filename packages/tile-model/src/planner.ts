/** The steps of which every plan is made: fitting matrices into tiles, and reading them out of others. */

import type { Finding, Mark } from "@linx/blocks";
import { sizeText } from "@linx/diagnostics";
import {
  bytesOf,
  type DataType,
  dataTypes,
  fractalOf,
  isInteger,
  type Matrix,
  type RuleCode,
  type Shape,
  type SourceRole,
  type TileLayout,
  tileLimits,
  unpacked,
} from "@linx/isa";
import { madeAt, type TileCall, tileMark } from "./call.ts";
import {
  type Holding,
  holdingOf,
  matrixText,
  type Surroundings,
  shapeText,
  type TileFacts,
} from "./facts.ts";
import type { Interest } from "./misreading.ts";
import { checkReading } from "./readings.ts";
import { secondTypeRemedy } from "./remedies.ts";
import { leastBytesOf, mayBeMultiple, unknownCount } from "./unknowns.ts";

/** A fault after which the block has no meaning, even if its rule is allowed. */
export class Obstacle {
  readonly finding: Finding;

  constructor(finding: Finding) {
    this.finding = finding;
  }
}

/** A tile that a matrix must fit. Its size may be unknown before a run. */
export interface Room {
  readonly size: number | undefined;
  readonly mark: Mark;
  readonly producer?: number;
}

const unitsOf = ({ name, pairOf }: DataType): string =>
  `${name} ${pairOf ? "pairs" : "elements"}`;

const roundUp = (n: number, unit: number): number => Math.ceil(n / unit) * unit;

/** A matrix with no more padding than makes whole fractals. */
export function snug(
  type: DataType,
  layout: TileLayout,
  valid: Shape,
  fractal: Shape = fractalOf(layout, type),
): Matrix {
  const extent = {
    rows: roundUp(valid.rows, fractal.rows),
    columns: roundUp(valid.columns, fractal.columns),
  };
  return { type, layout, fractal, extent, valid };
}

export class Planner {
  readonly call: TileCall;
  readonly around: Surroundings;
  /** LB0 to LB2. unknowns.ts says what stands for one that is not known. */
  readonly bounds: readonly [number, number, number];
  /** The valid area, where the dimensions are those of TMA. */
  readonly valid: Shape;
  /** Those that leave the block a meaning. */
  readonly findings: Finding[] = [];

  constructor(call: TileCall, around: Surroundings) {
    const roles = call.operation.bounds;
    const given: number[] = [];
    for (const { dimension } of call.bindings.dimensions)
      given[dimension] = around.bounds?.[dimension] ?? unknownCount;
    const [first = 1, second = 1, third] = given.slice(0, roles.length);

    this.call = call;
    this.around = around;
    this.bounds = [first, second, third ?? (roles[2] === "K" ? 1 : first)];
    this.valid = { rows: second, columns: first };
  }

  source(index: number): TileFacts | undefined {
    return this.around.sources?.[index];
  }

  sourceRoom(index: number): Room {
    const { size, producer } = this.source(index) ?? {};
    return { size, producer, mark: tileMark(this.call, "inputs", index) };
  }

  outputRoom(index = 0): Room {
    const size = this.call.bindings.outputTiles[index]?.bytes;
    return { size, mark: tileMark(this.call, "output", index) };
  }

  refuse(
    code: RuleCode,
    message: string,
    { mark, producer }: Omit<Room, "size">,
    help?: string,
  ): never {
    throw new Obstacle({
      code,
      message,
      cause: message,
      marks: [mark, ...madeAt(producer)],
      help,
    });
  }

  /** A matrix of LB2 columns, with as many rows as there is room for. */
  filling(
    type: DataType,
    layout: TileLayout,
    room: Room,
    valid: Shape = this.valid,
  ): Matrix {
    const [, , columns] = this.bounds;
    const least = snug(type, layout, valid);
    if (valid.columns > columns) {
      const message = `the ${valid.columns} valid columns of lb0 exceed the ${columns} columns of lb2`;
      this.refuse("tile-shape", message, { mark: [this.call.block.address] });
    }
    if (columns === 0) return least;
    if (Number.isNaN(columns)) this.fitting(least, room);

    const { size } = room;
    const rows =
      size === undefined
        ? least.extent.rows
        : Math.floor((8 * size) / (columns * type.bits));
    const matrix = { ...least, extent: { rows, columns } };
    if (valid.rows > rows) {
      const needed = bytesOf({
        ...least,
        extent: { rows: least.extent.rows, columns },
      });
      const message = `${sizeText(size ?? 0)} has room for ${rows} ${rows === 1 ? "row" : "rows"} of ${columns} ${unitsOf(type)}, and lb1 asks for ${valid.rows}`;
      this.refuse(
        "tile-shape",
        message,
        room,
        `that many rows need a tile of ${sizeText(Math.max(2 ** Math.ceil(Math.log2(needed)), tileLimits.smallest))}`,
      );
    }
    return this.inWholeFractals(matrix, room);
  }

  inWholeFractals(matrix: Matrix, room: Room): Matrix {
    const { type, layout, extent, fractal } = matrix;
    if (
      mayBeMultiple(extent.rows, fractal.rows) &&
      mayBeMultiple(extent.columns, fractal.columns)
    )
      return matrix;

    return this.refuse(
      "tile-shape",
      `a tile of ${shapeText(extent)} ${unitsOf(type)} is no whole number of ${layout} fractals, which are ${shapeText(fractal)}`,
      room,
      "lb2 gives the columns, and the rows are as many as the tile's size has room for",
    );
  }

  fitting(matrix: Matrix, room: Room, help?: string): Matrix {
    const needed = leastBytesOf(matrix);
    if (room.size === undefined || needed <= room.size) return matrix;

    const message = `${matrixText(unpacked(matrix))} needs a tile of ${sizeText(needed)}, and this one has ${sizeText(room.size)}`;
    return this.refuse("tile-shape", message, room, help);
  }

  /** An output, with the block's padding. */
  padded(matrix: Matrix): Holding {
    const { bindings, operation } = this.call;
    const isPadded =
      bindings.attributes.padding !== undefined &&
      operation.attributes.includes("padding");
    return holdingOf(matrix, isPadded);
  }

  /**
   * Reads a source with the dimensions of TMA. It is judged by what it holds before
   * it is by its size, since a tile that is too small mostly holds something else.
   */
  readFilling(
    index: number,
    role: SourceRole,
    type: DataType,
    interest: Interest,
  ): Matrix {
    const extent = { rows: this.valid.rows, columns: this.bounds[2] };
    const isTooWide = this.valid.columns > extent.columns;
    if (!isTooWide)
      this.judge(
        index,
        role,
        { ...snug(type, "ND", this.valid), extent },
        interest,
      );
    return this.filling(type, "ND", this.sourceRoom(index));
  }

  read(
    index: number,
    role: SourceRole,
    matrix: Matrix,
    interest: Interest,
  ): Matrix {
    this.judge(index, role, matrix, interest);
    const help = secondTypeRemedy(
      this.call,
      role,
      this.source(index)?.holds?.type,
    );
    return this.fitting(matrix, this.sourceRoom(index), help);
  }

  /** The unsigned type of a source whose width no descriptor gives. */
  indexType(index: number, role: SourceRole, leastBits: number): DataType {
    const source = this.source(index);
    if (!source) return dataTypes.U16;

    const { holds, storedBits } = source;
    const bits = holds?.type.bits ?? storedBits;
    const type = [
      dataTypes.U8,
      dataTypes.U16,
      dataTypes.U32,
      dataTypes.U64,
    ].find((each) => each.bits === bits && bits >= leastBits);
    if (type && (!holds || isInteger(holds.type))) return type;

    const has = holds
      ? `holds ${holds.type.name}`
      : `was made by a body whose stores to it ${bits ? `have ${bits} bits` : "have no single width"}`;
    return this.refuse(
      "tile-type",
      `the ${role} are integers of ${leastBits} to 64 bits, and this tile ${has}`,
      this.sourceRoom(index),
      holds
        ? "TCVT converts it"
        : "a TMOV with the right type says what it holds",
    );
  }

  judge(
    index: number,
    role: SourceRole,
    wanted: Matrix,
    interest: Interest,
  ): void {
    const finding = checkReading(this, index, role, unpacked(wanted), interest);
    if (finding) this.findings.push(finding);
  }
}

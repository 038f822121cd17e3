/** One execution of a planned tile block: its operands as views, and the map, copy and reduce that operations are made of. */
import { getOrInsert } from "@linx/diagnostics";
import {
  type DataType,
  type ElementMeaning,
  type Expression,
  element,
  elementsOf,
  type Matrix,
  memoize,
  type Shape,
  scalar,
} from "@linx/isa";
import type { TilePlan } from "@linx/tile-model";
import type { Machine } from "../../state/machine.ts";
import type { Tile } from "../../state/tile-file.ts";
import type { TileKernels } from "./kernels.ts";
import {
  denseView,
  from,
  repeating,
  transposed,
  type View,
  viewOf,
} from "./views.ts";

/** A matrix, with the view that locates its elements. */
export interface Operand extends Pick<Matrix, "type" | "extent" | "valid"> {
  readonly view: View;
}

export function operandOf(
  matrix: Matrix,
  { offset }: Pick<Tile, "offset">,
): Operand {
  const { type, extent, valid } = matrix;
  return { type, extent, valid, view: viewOf(matrix, offset) };
}

const expressionsOf = memoize((_: TilePlan) => new Map<unknown, Expression>());

export class Task {
  readonly machine: Machine;
  readonly plan: TilePlan;
  readonly kernels: TileKernels;
  readonly sourceTiles: readonly Tile[];
  readonly #outputs: readonly Tile[];
  #workspaceTop: number;

  constructor(
    machine: Machine,
    kernels: TileKernels,
    plan: TilePlan,
    sources: readonly Tile[],
    outputs: readonly Tile[],
  ) {
    this.machine = machine;
    this.plan = plan;
    this.kernels = kernels;
    this.sourceTiles = sources;
    this.#outputs = outputs;
    this.#workspaceTop = machine.tiles.workspace;
  }

  source(index = 0): Operand {
    return operandOf(
      this.plan.sources[index] as Matrix,
      this.sourceTiles[index] as Tile,
    );
  }

  output(index = 0): Operand {
    return operandOf(
      this.plan.outputs[index] as Matrix,
      this.#outputs[index] as Tile,
    );
  }

  get sources(): Operand[] {
    return this.sourceTiles.map((_, index) => this.source(index));
  }

  get outputs(): Operand[] {
    return this.#outputs.map((_, index) => this.output(index));
  }

  /** The value of the block's n-th input GGPR, or undefined if its B.IOR binds fewer. */
  register(index: number): bigint | undefined {
    const number = this.plan.bindings.inputs[index];
    return number === undefined
      ? undefined
      : this.machine.registers.ggpr(number);
  }

  /** Allocates a temporary matrix in the workspace. It lasts until the block ends. */
  temporary(type: DataType, shape: Shape, lay = denseView): View {
    const view = lay(type, shape, this.#workspaceTop);
    this.#workspaceTop += (shape.rows * shape.columns * type.bits) / 8;
    return view;
  }

  /** Applies a meaning to its operands: an element of each of the first `count` sources, and the scalar for the rest. */
  expressionOf(
    meaning: ElementMeaning,
    count: number,
    type: DataType = this.plan.type,
  ): Expression {
    return this.memoized(meaning, () => {
      const operand = (index: number): Expression =>
        index < count ? element(index) : scalar;
      const context = {
        ...elementsOf(type),
        type,
        attributes: this.plan.bindings.attributes,
      };
      return meaning(context, operand(0), operand(1), operand(2));
    });
  }

  /** Builds an expression once for each plan and key, since the JIT finds its kernels by the identity of the expression. */
  memoized(key: unknown, build: () => Expression): Expression {
    return getOrInsert(expressionsOf(this.plan), key, build);
  }

  /** Sets each element of `target` to the value of `meaning`, whose scalar operand is the block's first input GGPR. */
  map(
    shape: Shape,
    target: View,
    meaning: Expression,
    ...sources: View[]
  ): void {
    if (shape.rows === 0 || shape.columns === 0) return;
    this.kernels.map({
      shape,
      meaning,
      sources,
      scalar: this.register(0),
      target,
    });
  }

  copy(shape: Shape, target: View, source: View): void {
    this.map(shape, target, copied, source);
  }

  /**
   * Folds each row of `source` into the first column of `target`, or each column into its first row.
   * The first column is copied, and the others are mapped onto a broadcast of it: a row 1, 2, 3 under
   * addition leaves 1, then 3, then 6 in the same element.
   */
  reduce(
    gives: "column" | "row",
    { rows, columns }: Shape,
    target: View,
    combine: Expression,
    source: View,
  ): void {
    if (gives === "row") {
      const shape = { rows: columns, columns: rows };
      const [to, of] = [transposed(target), transposed(source)];
      this.reduce("column", shape, to, combine, of);
    } else if (columns > 0) {
      const total = repeating(target, "column");
      this.copy({ rows, columns: 1 }, total, source);
      const rest = { rows, columns: columns - 1 };
      this.map(rest, total, combine, total, from(source, 0, 1));
    }
  }
}

const copied = element(0);

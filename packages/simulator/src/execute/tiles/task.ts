/** One run of a tile block, once it is planned: its operands, and the steps that operations share. */
import {
  type DataType,
  type ElementMeaning,
  type Expression,
  element,
  elementsOf,
  type Matrix,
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

/** A matrix, and where it is. */
export interface Operand extends Pick<Matrix, "type" | "extent" | "valid"> {
  readonly view: View;
}

export function operandOf(
  matrix: Matrix,
  { bytes }: Pick<Tile, "bytes">,
): Operand {
  const { type, extent, valid } = matrix;
  return { type, extent, valid, view: viewOf(matrix, bytes.byteOffset) };
}

const expressions = new WeakMap<TilePlan, Map<unknown, Expression>>();

export class Task {
  readonly machine: Machine;
  readonly plan: TilePlan;
  readonly kernels: TileKernels;
  readonly #sources: readonly Tile[];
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
    this.#sources = sources;
    this.#outputs = outputs;
    this.#workspaceTop = machine.tiles.workspace;
  }

  source(index = 0): Operand {
    return operandOf(
      this.plan.sources[index] as Matrix,
      this.#sources[index] as Tile,
    );
  }

  output(index = 0): Operand {
    return operandOf(
      this.plan.outputs[index] as Matrix,
      this.#outputs[index] as Tile,
    );
  }

  get sources(): Operand[] {
    return this.#sources.map((_, index) => this.source(index));
  }

  get outputs(): Operand[] {
    return this.#outputs.map((_, index) => this.output(index));
  }

  /** What the n-th GGPR of its B.IOR holds, if it names that many. */
  register(index: number): bigint | undefined {
    const number = this.plan.bindings.inputs[index];
    return number === undefined
      ? undefined
      : this.machine.registers.ggpr(number);
  }

  /** Room for a matrix, until the block ends. */
  temporary(type: DataType, shape: Shape, lay = denseView): View {
    const view = lay(type, shape, this.#workspaceTop);
    this.#workspaceTop += (shape.rows * shape.columns * type.bits) / 8;
    return view;
  }

  /** The expression of a meaning over the first `count` sources, and then the scalar. */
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

  /** An expression that depends only on the plan and the key. The JIT caches its kernels by the identity of the expression. */
  memoized(key: unknown, build: () => Expression): Expression {
    let built = expressions.get(this.plan);
    if (!built) {
      built = new Map();
      expressions.set(this.plan, built);
    }

    if (!built.has(key)) built.set(key, build());
    return built.get(key) as Expression;
  }

  /** The scalar of a meaning is the block's first GGPR. */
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

  /** Folds each row of `source` into the first column of `target`, or each column into its first row. */
  reduce(
    gives: "column" | "row",
    { rows, columns }: Shape,
    target: View,
    combine: Expression,
    source: View,
  ): void {
    if (gives === "row") {
      this.reduce(
        "column",
        { rows: columns, columns: rows },
        transposed(target),
        combine,
        transposed(source),
      );
    } else if (columns > 0) {
      const total = repeating(target, "column");
      this.copy({ rows, columns: 1 }, total, source);
      this.map(
        { rows, columns: columns - 1 },
        total,
        combine,
        total,
        from(source, 0, 1),
      );
    }
  }
}

const copied = element(0);

/**
 * A plan made executable: its operands as views, and the routines that do its work. It is composed
 * once, of maps, copies and reductions, and then run for each block that has the plan.
 */
import {
  bytesOf,
  type DataType,
  type ElementMeaning,
  type Expression,
  element,
  elementsOf,
  type Matrix,
  type Shape,
  scalar,
} from "@linx/isa";
import type { TileContents, TilePlan } from "@linx/tile-model";
import type { Machine } from "../../state/machine.ts";
import type { LoadedBlock } from "../../state/program.ts";
import { slots } from "../../state/registers.ts";
import type { Tile } from "../../state/tile-file.ts";
import { workOf } from "../../state/work.ts";
import type { Routine, TileKernels } from "./kernels.ts";
import type { MemoryRegion } from "./regions.ts";
import {
  type Bases,
  denseView,
  from,
  repeating,
  startOfOperand,
  transposed,
  type View,
  viewOf,
} from "./views.ts";

/** A matrix, with the view that locates its elements. */
export interface Operand extends Pick<Matrix, "type" | "extent" | "valid"> {
  readonly view: View;
}

export function operandOf(matrix: Matrix, base: number): Operand {
  const { type, extent, valid } = matrix;
  return { type, extent, valid, view: viewOf(matrix, base) };
}

/** The numbers of operands in `Bases`: the matrix in guest memory, then the sources, then the outputs. */
export const memoryOperand = 1;
const firstSource = 2;

export class Task {
  readonly machine: Machine;
  readonly plan: TilePlan;
  readonly kernels: TileKernels;
  /** What a run is charged; see state/work.ts. */
  work = 0;
  needsHost = false;
  /** Whether it writes every byte of its outputs, so that they need no zeros first. */
  readonly overwritesOutputs: boolean;

  /** What its sources hold, which is the same in every run. */
  readonly contents: readonly TileContents[];

  /** That of the latest run. */
  block!: LoadedBlock;
  /** What that has accessed in guest memory: rows, or single elements that start at these offsets. */
  region: MemoryRegion | undefined;
  elements: Float64Array | undefined;

  readonly #routines: Routine[] = [];
  readonly #firstOutput: number;
  readonly #bases: Bases;
  #workspaceTop: number;

  constructor(
    machine: Machine,
    kernels: TileKernels,
    plan: TilePlan,
    sources: readonly TileContents[],
  ) {
    this.machine = machine;
    this.plan = plan;
    this.kernels = kernels;
    this.contents = sources;
    this.#firstOutput = firstSource + sources.length;
    this.#bases = new Uint32Array(this.#firstOutput + plan.results.length);
    this.#workspaceTop = machine.tiles.workspace;
    this.overwritesOutputs = overwritesOutputs(plan);
    for (const { size } of [...sources, ...plan.results])
      this.work += workOf("movedBytes", size);
  }

  run(
    block: LoadedBlock,
    sources: readonly Tile[],
    outputs: readonly Tile[],
  ): void {
    const bases = this.#bases;
    const routines = this.#routines;
    this.block = block;
    for (let at = 0; at < sources.length; at++)
      bases[firstSource + at] = (sources[at] as Tile).offset;
    for (let at = 0; at < outputs.length; at++)
      bases[this.#firstOutput + at] = (outputs[at] as Tile).offset;
    for (let at = 0; at < routines.length; at++)
      (routines[at] as Routine)(bases);
  }

  /** Appends a step to each run. */
  add(routine: Routine): void {
    this.#routines.push(routine);
  }

  /** Appends a step that is not made of the engine's kernels. */
  addForHost(routine: Routine): void {
    this.needsHost = true;
    this.add(routine);
  }

  source(index = 0): Operand {
    const base = startOfOperand(firstSource + index);
    return operandOf(this.plan.sources[index] as Matrix, base);
  }

  output(index = 0): Operand {
    const base = startOfOperand(this.#firstOutput + index);
    return operandOf(this.plan.outputs[index] as Matrix, base);
  }

  get sources(): Operand[] {
    return this.plan.sources.map((_, index) => this.source(index));
  }

  get outputs(): Operand[] {
    return this.plan.results.map((_, index) => this.output(index));
  }

  /** During a run: the value of the block's n-th input GGPR, or undefined if its B.IOR binds fewer. */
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
    const operand = (index: number): Expression =>
      index < count ? element(index) : scalar;
    const { attributes } = this.plan.bindings;
    const context = { ...elementsOf(type), type, attributes };
    return meaning(context, operand(0), operand(1), operand(2));
  }

  /** Sets each element of `target` to the value of `meaning`, whose scalar operand is the block's first input GGPR. */
  map(
    shape: Shape,
    target: View,
    meaning: Expression,
    ...sources: View[]
  ): void {
    if (shape.rows === 0 || shape.columns === 0) return;
    const [register = 0] = this.plan.bindings.inputs;
    const scalar = 8 * (slots.ggprs + register);
    this.add(this.kernels.map({ shape, meaning, sources, scalar, target }));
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

export const copied = element(0);

/** These write all of the valid area of their first output, and a load that of each. */
// biome-ignore format: a list
const writers = new Set(["load", "elements", "move", "copy", "transpose", "drain"]);

function overwritesOutputs({ operation, outputs, results }: TilePlan): boolean {
  const { kind } = operation.work;
  return (
    writers.has(kind) &&
    (kind === "load" || results.length === 1) &&
    results.every(({ size }, at) => {
      const matrix = outputs[at];
      if (!matrix) return false;
      const { valid, extent } = matrix;
      return (
        valid.rows === extent.rows &&
        valid.columns === extent.columns &&
        bytesOf(matrix) === size
      );
    })
  );
}

/**
 * CUBE blocks: matrix products into ACC, and the conversion of ACC to a tile.
 *
 * As in a BLAS, the factors are first packed, so that one kernel serves all types and layouts. An
 * FP16 product converts its left factor to row-major FP32 and its right one to FP32 panels,
 * multiplies each by its scales if it has any, and then adds their product to ACC.
 */
import {
  convertElement,
  element,
  elementSteps,
  expression,
  isInteger,
  type Matrix,
  type ProductWork,
  type SourceRole,
  scaleBlock,
  undefinedScales,
} from "@linx/isa";
import { rolesOf, secondTypeOf } from "@linx/tile-model";
import { Trap } from "../../state/traps.ts";
import { workOf } from "../../state/work.ts";
import { type Operand, operandOf, type Task } from "./task.ts";
import { denseView, from, panelView, repeating, type View } from "./views.ts";

const zero = expression(0);
const { sum, product, greater } = elementSteps;

export function multiply(task: Task, { start, isScaled }: ProductWork): void {
  const { plan } = task;
  const refusal =
    isScaled &&
    (undefinedScales(plan.type) ?? undefinedScales(secondTypeOf(plan)));
  if (refusal) {
    task.addForHost(() => {
      throw new Trap("unsupported", refusal);
    });
    return;
  }

  const roles = rolesOf(plan);
  const sourceFor = (role: SourceRole): Operand | undefined =>
    roles.includes(role) ? task.source(roles.indexOf(role)) : undefined;
  const { type, valid, extent, view: sums } = task.output();
  const left = sourceFor("left matrix") as Operand;
  const right = sourceFor("right matrix") as Operand;
  const bias = sourceFor("bias");

  if (start === "bias" && bias)
    task.copy(valid, sums, repeating(bias.view, "row"));
  else if (start !== "accumulator") task.map(valid, sums, zero);

  const depth = left.valid.columns;
  const rows = task.temporary(type, left.valid);
  const panels = task.temporary(
    type,
    { rows: depth, columns: extent.columns },
    panelView,
  );
  widen(task, rows, left);
  widen(task, panels, right);
  scale(task, rows, left, sourceFor("left scales"), "column");
  scale(task, panels, right, sourceFor("right scales"), "row");

  task.work += workOf("multiplyAdds", valid.rows * extent.columns * depth);
  const routine = task.kernels.multiply({
    isFloat: !isInteger(type),
    m: valid.rows,
    n: extent.columns,
    k: depth,
    left: rows.base,
    right: panels.base,
    sums: sums.base,
    height: extent.rows,
  });
  task.add(routine);

  if (bias && start !== "bias") {
    const row = repeating(bias.view, "row");
    task.map(valid, sums, task.expressionOf(sum, 2, type), sums, row);
  }
  clearAroundSums(task);
}

/** Converts an operand to the 32-bit type of ACC. */
function widen(task: Task, target: View, { type, valid, view }: Operand): void {
  const converted = convertElement(element(0), type, task.output().type);
  task.map(valid, target, converted, view);
}

/** Multiplies a packed factor by its scales. One scale serves `scaleBlock` elements along K, which is the axis `depth`. */
function scale(
  task: Task,
  factor: View,
  { valid }: Operand,
  scales: Operand | undefined,
  depth: "row" | "column",
): void {
  if (!scales) return;

  const { type } = task.output();
  const each = task.temporary(type, scales.valid);
  widen(task, each, scales);
  const shared = { ...each, [depth]: { ...each[depth], run: scaleBlock } };
  task.map(valid, factor, task.expressionOf(product, 2, type), factor, shared);
}

/** Zeroes ACC outside its valid area, where earlier products and the unused columns of the last panel have left values. */
function clearAroundSums(task: Task): void {
  const { type, valid, extent, view } = task.output();
  const below = { rows: extent.rows - valid.rows, columns: extent.columns };
  const beside = { rows: valid.rows, columns: extent.columns - valid.columns };
  task.map(below, from(view, valid.rows, 0), zero);
  task.map(beside, from(view, 0, valid.columns), zero);

  const used = (extent.rows * extent.columns * view.bits) / 8;
  const { size = 0 } = task.plan.results[0] ?? {};
  const rest = { rows: 1, columns: (8 * (size - used)) / view.bits };
  task.map(rest, denseView(type, rest, view.base + used), zero);
}

/** Converts ACC to a tile, scaled by a GGPR if the block binds one. A second output gets the maximum of each row. */
export function drain(task: Task): void {
  const { plan, machine } = task;
  const { type, valid, view } = operandOf(
    plan.accumulator as Matrix,
    machine.tiles.accumulatorBytes.byteOffset,
  );
  const [result, maxima] = task.outputs as [Operand, Operand?];
  const converted = convertElement(
    element(0),
    type,
    result.type,
    plan.bindings.attributes,
  );

  // The reduction needs a row-major copy, since `from` is valid only within one fractal. A plain conversion reads ACC in place.
  const isScaled = plan.bindings.inputs.length > 0;
  const scaled = isScaled || maxima ? task.temporary(type, valid) : view;
  if (isScaled)
    task.map(valid, scaled, task.expressionOf(product, 1, type), view);
  else if (maxima) task.copy(valid, scaled, view);
  task.map(valid, result.view, converted, scaled);
  if (!maxima || valid.columns === 0) return;

  const greatest = task.temporary(type, maxima.valid);
  const maximum = task.expressionOf(greater, 2, type);
  task.reduce("column", valid, greatest, maximum, scaled);
  task.map(maxima.valid, maxima.view, converted, greatest);
}

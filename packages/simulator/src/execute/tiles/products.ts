/** CUBE blocks. Factors leave their fractals and types for 32-bit matrices, which one loop multiplies into ACC. */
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
import { type Operand, operandOf, type Task } from "./task.ts";
import { from, panelView, repeating, type View } from "./views.ts";

const zero = expression(0);
const { sum, product, greater } = elementSteps;

export function multiply(task: Task, { start, isScaled }: ProductWork): void {
  const { plan } = task;
  const refusal =
    isScaled &&
    (undefinedScales(plan.type) ?? undefinedScales(secondTypeOf(plan)));
  if (refusal) throw new Trap("unsupported", refusal);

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

  task.kernels.multiply({
    isFloat: !isInteger(type),
    m: valid.rows,
    n: extent.columns,
    k: depth,
    left: rows.base,
    right: panels.base,
    sums: sums.base,
    height: extent.rows,
  });

  if (bias && start !== "bias") {
    const row = repeating(bias.view, "row");
    task.map(valid, sums, task.expressionOf(sum, 2, type), sums, row);
  }
  clearAroundSums(task);
}

/** To the type of the sums. */
function widen(task: Task, target: View, { type, valid, view }: Operand): void {
  const converted = task.memoized(type, () =>
    convertElement(element(0), type, task.output().type),
  );
  task.map(valid, target, converted, view);
}

/** `depth` is the axis along which K runs. */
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

/** Outside its valid area ACC holds zeros, whatever older products and the last panel have left there. */
function clearAroundSums(task: Task): void {
  const { valid, extent, view } = task.output();
  const below = { rows: extent.rows - valid.rows, columns: extent.columns };
  const beside = { rows: valid.rows, columns: extent.columns - valid.columns };
  task.map(below, from(view, valid.rows, 0), zero);
  task.map(beside, from(view, 0, valid.columns), zero);

  const used = (extent.rows * extent.columns * view.bits) / 8;
  task.machine.tiles.accumulatorBytes.fill(0, used, task.plan.results[0]?.size);
}

export function drain(task: Task): void {
  const { plan, machine } = task;
  const { type, valid, view } = operandOf(plan.accumulator as Matrix, {
    bytes: machine.tiles.accumulatorBytes,
  });
  const [result, maxima] = task.outputs as [Operand, Operand?];
  const converted = task.memoized(type, () =>
    convertElement(element(0), type, result.type, plan.bindings.attributes),
  );

  // A reduction cannot cross fractals, so only a plain conversion reads ACC where it lies.
  const isScaled = task.register(0) !== undefined;
  const scaled = isScaled || maxima ? task.temporary(type, valid) : view;
  if (isScaled)
    task.map(valid, scaled, task.expressionOf(product, 1, type), view);
  else if (maxima) task.copy(valid, scaled, view);
  task.map(valid, result.view, converted, scaled);
  if (!maxima || valid.columns === 0) return;

  const greatest = task.temporary(type, maxima.valid);
  task.reduce(
    "column",
    valid,
    greatest,
    task.expressionOf(greater, 2, type),
    scaled,
  );
  task.map(maxima.valid, maxima.view, converted, greatest);
}

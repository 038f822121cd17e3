/** CUBE blocks. Factors leave their fractals and types for dense 32-bit matrices, which one loop multiplies. */
import {
  convertElement,
  type DataType,
  type ElementMeaning,
  element,
  expression,
  isInteger,
  type Matrix,
  type ProductWork,
  type SourceRole,
  scaleBlock,
  undefinedScales,
} from "@linx/isa";
import { rolesOf, secondTypeOf } from "@linx/validator";
import { Trap } from "../stops.ts";
import { type Operand, operandOf, type Task } from "./task.ts";
import { repeating, type View } from "./views.ts";

const zero = expression(0);
const sum: ElementMeaning = ({ add }, a, b) => add(a, b);
const product: ElementMeaning = ({ mul }, a, b) => mul(a, b);
const greater: ElementMeaning = ({ max }, a, b) => max(a, b);

export function multiply(task: Task, { start, isScaled }: ProductWork): void {
  const { plan, machine } = task;
  const refusal =
    isScaled &&
    (undefinedScales(plan.type) ?? undefinedScales(secondTypeOf(plan)));
  if (refusal) throw new Trap("unsupported", refusal);

  const roles = rolesOf(plan);
  const sourceFor = (role: SourceRole): Operand | undefined =>
    roles.includes(role) ? task.source(roles.indexOf(role)) : undefined;
  const result = task.output();
  const { type, valid } = result;
  const left = sourceFor("left matrix") as Operand;
  const right = sourceFor("right matrix") as Operand;
  const bias = sourceFor("bias");

  const sums = task.temporary(type, valid);
  if (start === "accumulator") task.copy(valid, sums, result.view);
  else if (start === "bias" && bias)
    task.copy(valid, sums, repeating(bias.view, "row"));
  else task.map(valid, sums, zero);

  task.kernels.multiply({
    isFloat: !isInteger(type),
    m: valid.rows,
    n: valid.columns,
    k: left.valid.columns,
    left: factor(task, type, left, sourceFor("left scales"), "column").base,
    right: factor(task, type, right, sourceFor("right scales"), "row").base,
    sums: sums.base,
  });

  if (bias && start !== "bias") {
    const row = repeating(bias.view, "row");
    task.map(valid, sums, task.express(sum, 2, type), sums, row);
  }
  machine.tiles.accumulatorBytes.fill(0, 0, plan.results[0]?.size);
  task.copy(valid, result.view, sums);
}

/** `depth` is the axis along which K runs. */
function factor(
  task: Task,
  type: DataType,
  matrix: Operand,
  scales: Operand | undefined,
  depth: "row" | "column",
): View {
  const dense = widened(task, type, matrix);
  if (!scales) return dense;

  const each = widened(task, type, scales);
  const shared = { ...each, [depth]: { ...each[depth], run: scaleBlock } };
  task.map(matrix.valid, dense, task.express(product, 2, type), dense, shared);
  return dense;
}

function widened(
  task: Task,
  to: DataType,
  { type, valid, view }: Operand,
): View {
  const dense = task.temporary(to, valid);
  const converted = task.once(type, () => convertElement(element(0), type, to));
  task.map(valid, dense, converted, view);
  return dense;
}

export function drain(task: Task): void {
  const { plan, machine } = task;
  const { type, valid, view } = operandOf(plan.accumulator as Matrix, {
    bytes: machine.tiles.accumulatorBytes,
  });
  const [result, maxima] = task.outputs as [Operand, Operand?];
  const converted = task.once(type, () =>
    convertElement(element(0), type, result.type, plan.bindings.attributes),
  );

  const scaled = task.temporary(type, valid);
  if (task.register(0) === undefined) task.copy(valid, scaled, view);
  else task.map(valid, scaled, task.express(product, 1, type), view);
  task.map(valid, result.view, converted, scaled);
  if (!maxima || valid.columns === 0) return;

  const greatest = task.temporary(type, maxima.valid);
  task.reduce(
    "column",
    valid,
    greatest,
    task.express(greater, 2, type),
    scaled,
  );
  task.map(maxima.valid, maxima.view, converted, greatest);
}

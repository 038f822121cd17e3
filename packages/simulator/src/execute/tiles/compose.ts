/** Composes the task of a plan: the padding of its outputs, and then what its kind of work needs. */
import {
  type DataType,
  type ElementWork,
  expression,
  rangeOf,
  unpacked,
} from "@linx/isa";
import { extremes, formats, storageFormats } from "@linx/numerics";
import { restoreFromTiles, saveToTiles } from "./contexts.ts";
import { moveElements } from "./gather.ts";
import { histogram, moveByRows } from "./indexed.ts";
import { moveLines } from "./movements.ts";
import { drain, multiply } from "./products.ts";
import type { Task } from "./task.ts";
import { denseView, repeating, transposed } from "./views.ts";

export function compose(task: Task): Task {
  pad(task);
  addWork(task);
  return task;
}

function addWork(task: Task): void {
  const { work, result } = task.plan.operation;
  // biome-ignore format: a table
  switch (work.kind) {
    case "load":
    case "store":       moveLines(task, work.kind); return;
    case "product":     multiply(task, work); return;
    case "drain":       drain(task); return;
    case "elements":    mapElements(task, work); return;
    case "gather":      moveElements(task, "load"); return;
    case "scatter":     moveElements(task, "store"); return;
    case "save":        task.addForHost(() => saveToTiles(task)); return;
    case "restore":     task.addForHost(() => restoreFromTiles(task)); return;
    case "histogram":   task.addForHost((bases) => histogram(task, bases)); return;
    case "gatherRows":
    case "scatterRows": moveByRows(task, work.kind === "gatherRows"); return;
    case "move":
    case "copy":
    case "reshape":
      task.copy(task.output().valid, task.output().view, task.source().view);
      return;
    case "transpose":
      task.copy(task.output().valid, task.output().view, transposed(task.source().view));
      return;
    case "reduce":
      task.reduce(result === "row" ? "row" : "column", task.source().valid, task.output().view, task.expressionOf(work.meaning, 2), task.source().view);
      return;
  }
}

function mapElements(task: Task, { meaning }: ElementWork): void {
  const { valid, view } = task.output();
  const sources = task.plan.operation.sources.map((role, index) => {
    const source = task.source(index).view;
    return role === "column" || role === "row"
      ? repeating(source, role)
      : source;
  });
  task.map(valid, view, task.expressionOf(meaning, sources.length), ...sources);
}

/** For `Max` and `Min` padding, fills each whole output before its valid area is written. Zeros need no fill. */
function pad(task: Task): void {
  const { bindings, outputs, results } = task.plan;
  const { padding } = bindings.attributes;
  if (padding !== "Max" && padding !== "Min") return;

  outputs.forEach((output, index) => {
    const { type, isPadded } = unpacked(output);
    if (!isPadded) return;
    const whole = {
      rows: 1,
      columns: (8 * (results[index]?.size ?? 0)) / type.bits,
    };
    const [least, greatest] = extremesOf(type);
    const filler = expression(padding === "Max" ? greatest : least);
    const target = denseView(type, whole, task.output(index).view.base);
    task.map(whole, target, filler);
  });
}

function extremesOf({ number }: DataType): [least: bigint, greatest: bigint] {
  if (typeof number === "object") return rangeOf(number);
  const { least, greatest } = extremes(
    { ...formats, ...storageFormats }[number],
  );
  return [least, greatest];
}

/** The work of each tile operation. */
import type { ElementWork } from "@linx/isa";
import type { LoadedBlock } from "../../state/program.ts";
import { restoreFromTiles, saveToTiles } from "./contexts.ts";
import { histogram, moveByRows } from "./indexed.ts";
import { gather, load, scatter, store } from "./movements.ts";
import { drain, multiply } from "./products.ts";
import type { Task } from "./task.ts";
import { repeating, transposed } from "./views.ts";

export function perform(task: Task, block: LoadedBlock): void {
  const { work, result } = task.plan.operation;
  // biome-ignore format: a table
  switch (work.kind) {
    case "load":        load(task); return;
    case "store":       store(task); return;
    case "gather":      gather(task); return;
    case "scatter":     scatter(task); return;
    case "product":     multiply(task, work); return;
    case "drain":       drain(task); return;
    case "elements":    mapElements(task, work); return;
    case "save":        saveToTiles(task, block); return;
    case "restore":     restoreFromTiles(task); return;
    case "histogram":   histogram(task); return;
    case "gatherRows":
    case "scatterRows": moveByRows(task, work.kind); return;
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

/** What fills a new tile outside its valid area. */
import { type DataType, expression, rangeOf, unpacked } from "@linx/isa";
import { extremes, formats, storageFormats } from "@linx/numerics";
import type { Task } from "./task.ts";
import { denseView } from "./views.ts";

/** The whole tile is filled, before the valid area is written. A new tile already holds zeros. */
export function pad(task: Task): void {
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
    const filler = task.memoized(padding, () => {
      const [least, greatest] = extremesOf(type);
      return expression(padding === "Max" ? greatest : least);
    });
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

/** The TEPL operations in which an element's value decides a place. */
import { histogramByteOf, histogramColumns } from "@linx/isa";
import { Trap } from "../../state/traps.ts";
import { readElement, writeElement } from "./elements.ts";
import type { Operand, Task } from "./task.ts";

export function moveByRows(
  task: Task,
  direction: "gatherRows" | "scatterRows",
): void {
  const { view: memory } = task.machine.memory;
  const [source, indices] = task.sources as [Operand, Operand];
  const target = task.output();
  const { rows } = (direction === "gatherRows" ? source : target).extent;

  for (let i = 0; i < indices.valid.rows; i++) {
    for (let j = 0; j < indices.valid.columns; j++) {
      const index = readElement(memory, indices.view, i, j);
      if (index >= rows)
        throw new Trap(
          "tile-shape",
          `the index at (${i}, ${j}) is ${index}, and the tile has ${rows} rows`,
        );

      const [from, to] =
        direction === "gatherRows" ? [Number(index), i] : [i, Number(index)];
      writeElement(
        memory,
        target.view,
        to,
        j,
        readElement(memory, source.view, from, j),
      );
    }
  }
}

export function histogram(task: Task): void {
  const { view: memory } = task.machine.memory;
  const [source, filter] = task.sources as [Operand, Operand];
  const target = task.output();
  const byte = histogramByteOf(task.plan.bindings.attributes);
  const higherBytes = source.type.bits / 8 - 1 - byte;

  for (let i = 0; i < source.valid.rows; i++) {
    // U16 has a filter for each row. U32 has one for all, from its highest byte down.
    let prefix = 0n;
    for (let n = 0; n < higherBytes; n++) {
      const row = source.type.bits === 16 ? i : n;
      prefix =
        (prefix << 8n) | (readElement(memory, filter.view, row, 0) & 255n);
    }

    const counts = Array<bigint>(histogramColumns).fill(0n);
    for (let j = 0; j < source.valid.columns; j++) {
      const value = readElement(memory, source.view, i, j) >> BigInt(8 * byte);
      const bin = Number(value & 255n);
      if (value >> 8n === prefix) counts[bin] = (counts[bin] as bigint) + 1n;
    }

    let total = 0n;
    counts.forEach((count, bin) => {
      total += count;
      writeElement(memory, target.view, i, bin, total);
    });
  }
}

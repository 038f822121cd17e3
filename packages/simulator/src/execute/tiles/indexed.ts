/** The TEPL operations that use an element's value as an index: the gather and scatter of rows, and the histogram. */
import { histogramByteOf, histogramColumns } from "@linx/isa";
import { Trap } from "../../state/traps.ts";
import type { Operand, Task } from "./task.ts";
import { readElement, writeElement } from "./views.ts";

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
      const value = readElement(memory, source.view, from, j);
      writeElement(memory, target.view, to, j, value);
    }
  }
}

/**
 * One pass of a radix select: for each row, a cumulative histogram of one byte of its elements. Only
 * those count whose higher bytes equal the filter. For byte 0 and the filter 0x12, the U16 elements
 * 0x1201, 0x1202 and 0x3401 give the bins 0, 1, 2, 2, and so on.
 */
export function histogram(task: Task): void {
  const { view: memory } = task.machine.memory;
  const [source, filter] = task.sources as [Operand, Operand];
  const target = task.output();
  const byte = histogramByteOf(task.plan.bindings.attributes);
  const higherBytes = source.type.bits / 8 - 1 - byte;

  for (let i = 0; i < source.valid.rows; i++) {
    // For U16, row i of the filter is the high byte for row i. For U32, its rows are the higher bytes for all rows, highest first.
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

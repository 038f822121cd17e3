/** The TEPL operations that use an element's value as an index: the gather and scatter of rows, and the histogram. */
import { histogramByteOf, histogramColumns } from "@linx/isa";
import { Trap } from "../../state/traps.ts";
import { addressesOf, copyElements, Elements } from "./elements.ts";
import type { Operand, Task } from "./task.ts";
import {
  type Bases,
  readElement,
  relocate,
  relocated,
  writeElement,
} from "./views.ts";

export function moveByRows(task: Task, isGather: boolean): void {
  const { view: memory } = task.machine.memory;
  const [source, indices] = task.sources as [Operand, Operand];
  const target = task.output();
  const [indexed, inOrder] = isGather ? [source, target] : [target, source];
  const { rows } = indexed.extent;
  const { columns } = indices.valid;
  const rowStarts = addressesOf(indexed.view, { rows, columns: 1 });
  const firstRow = addressesOf(indexed.view, { rows: 1, columns });
  const others = addressesOf(inOrder.view, indices.valid);
  const ofIndices = new Elements(indices.view, indices.valid);

  task.addForHost((bases) => {
    const chosen = ofIndices.read(memory, bases);
    for (let at = 0; at < chosen.length; at++) {
      const index = chosen[at] as number;
      const j = at % columns;
      if (index >= rows) {
        const i = Math.floor(at / columns);
        const exact = readElement(memory, relocated(indices.view, bases), i, j);
        throw new Trap(
          "tile-shape",
          `the index at (${i}, ${j}) is ${exact}, and the tile has ${rows} rows`,
        );
      }
      chosen[at] = (rowStarts[index] as number) + (firstRow[j] as number);
    }

    const to = relocate(target.view.base, bases);
    const from = relocate(source.view.base, bases);
    const [targets, sources] = isGather ? [others, chosen] : [chosen, others];
    copyElements(memory, source.view.bits, targets, sources, to, from);
  });
}

/**
 * One pass of a radix select: for each row, a cumulative histogram of one byte of its elements. Only
 * those count whose higher bytes equal the filter. For byte 0 and the filter 0x12, the U16 elements
 * 0x1201, 0x1202 and 0x3401 give the bins 0, 1, 2, 2, and so on.
 */
export function histogram(task: Task, bases: Bases): void {
  const { view: memory } = task.machine.memory;
  const [source, filter] = task.sources as [Operand, Operand];
  const filters = relocated(filter.view, bases);
  const target = relocated(task.output().view, bases);
  const byte = histogramByteOf(task.plan.bindings.attributes);
  const higherBytes = source.type.bits / 8 - 1 - byte;
  const { rows, columns } = source.valid;
  const values = new Elements(source.view, source.valid).read(memory, bases);

  for (let i = 0; i < rows; i++) {
    // For U16, row i of the filter is the high byte for row i. For U32, its rows are the higher bytes for all rows, highest first.
    let prefix = 0;
    for (let n = 0; n < higherBytes; n++) {
      const row = source.type.bits === 16 ? i : n;
      const part = readElement(memory, filters, row, 0) & 255n;
      prefix = (prefix << 8) | Number(part);
    }

    const counts = Array<number>(histogramColumns).fill(0);
    for (let j = 0; j < columns; j++) {
      const value = (values[i * columns + j] as number) >>> (8 * byte);
      if (value >>> 8 === prefix) (counts[value & 255] as number)++;
    }

    let total = 0;
    counts.forEach((count, bin) => {
      total += count;
      writeElement(memory, target, i, bin, BigInt(total));
    });
  }
}

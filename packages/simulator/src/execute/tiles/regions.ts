/** The rows of a matrix in guest memory, and the lines of memory that they touch. */

export interface MemoryRegion {
  base: number;
  stride: number;
  rows: number;
  rowBytes: number;
}

/** Rows that start at the same place in a line, and so touch as many lines: the first, and their number. */
export function rowClassesOf(
  { stride, rows, rowBytes }: MemoryRegion,
  lineBytes: number,
): { readonly offset: number; readonly count: number }[] {
  const classes = [];
  let period = 1;
  while (period < rows && (period * stride) % lineBytes !== 0) period++;
  for (let row = 0; row < Math.min(rows, period) && rowBytes > 0; row++)
    classes.push({
      offset: row * stride,
      count: Math.ceil((rows - row) / period),
    });
  return classes;
}

export function linesOfRegion(region: MemoryRegion, lineBytes: number): number {
  const { base, rowBytes } = region;
  let lines = 0;
  for (const { offset, count } of rowClassesOf(region, lineBytes))
    lines +=
      count * Math.ceil((((base + offset) % lineBytes) + rowBytes) / lineBytes);
  return lines;
}

/** Pads cells into columns. The first `leftColumns` are aligned to the left, and the others to the right. */
export function aligned(
  rows: readonly (readonly string[])[],
  leftColumns = Infinity,
): string[] {
  const widths: number[] = [];
  for (const cells of rows)
    for (const [at, cell] of cells.entries())
      widths[at] = Math.max(widths[at] ?? 0, cell.length);

  const pad = (cell: string, at: number): string =>
    at < leftColumns
      ? cell.padEnd(widths[at] ?? 0)
      : cell.padStart(widths[at] ?? 0);
  return rows.map((cells) => cells.map(pad).join("  "));
}

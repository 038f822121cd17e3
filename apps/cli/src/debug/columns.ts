/** In columns, to the right unless `side` says otherwise. */
export function aligned(
  lines: readonly (readonly string[])[],
  side: "left" | "right" = "right",
): string[] {
  const widths: number[] = [];
  for (const cells of lines)
    for (const [at, cell] of cells.entries())
      widths[at] = Math.max(widths[at] ?? 0, cell.length);

  const pad = (cell: string, at: number): string =>
    side === "left"
      ? cell.padEnd(widths[at] ?? 0)
      : cell.padStart(widths[at] ?? 0);
  return lines.map((cells) => cells.map(pad).join("  "));
}

/** The tables of `--stats` and `--profile`. Their layout may change. */

import {
  aligned,
  numberText,
  percentText,
  shortenNames,
} from "@linx/diagnostics";
import type { Counts, Profile, Stats } from "@linx/toolchain";

/** The JSON has all the rows. */
const maxRows = 20;

type Row = readonly [name: string, counts: Counts];

function percent(part: number, whole: number): string {
  return whole === 0 ? "-" : percentText(part / whole);
}

export function statsText(stats: Stats): string {
  const rows = stats.kinds.map((row): Row => [row.kind, row]);
  const [groups, loaded, stored, peak, requests, useful, padded] = [
    stats.groups,
    stats.localBytesLoaded,
    stats.localBytesStored,
    stats.peakTileBytes,
    stats.memoryRequests,
    stats.multiplyAdds,
    stats.paddedMultiplyAdds,
  ].map(numberText);

  return [
    table("block kind", [...rows, ["total", stats]], stats.instructions),
    `groups: ${groups}`,
    `bytes that bodies moved in tiles: ${loaded} loaded, ${stored} stored`,
    `peak live tile bytes: ${peak}`,
    `memory requests of tile blocks and bodies: ${requests}`,
    `multiply-adds of products: ${useful} useful, ${padded} with padding`,
    "These are counts, not cycles: --cycles estimates those.\n",
  ].join("\n");
}

export function profileText({ functions, lines }: Profile): string {
  const total = functions.reduce((sum, row) => sum + row.instructions, 0);
  const busiest = (title: string, rows: readonly Row[]): string => {
    const hidden = rows.length - maxRows;
    const more =
      hidden > 0 ? `and ${hidden} more, which --format json lists\n` : "";
    return table(title, rows.slice(0, maxRows), total) + more;
  };

  const byFunction = functions.map((row): Row => [shortenNames(row.name), row]);
  const byLine = lines.map((row): Row => [`${row.file}:${row.line}`, row]);
  return [
    busiest("function", byFunction),
    lines.length > 0
      ? busiest("line", byLine)
      : "No lines are known: assemble with -g to count by line.\n",
  ].join("\n");
}

function table(title: string, rows: readonly Row[], total: number): string {
  // biome-ignore format: the headings, then their cells
  const cells = [
    [title, "blocks", "instructions", "share", "lane use", "bytes loaded", "bytes stored"],
    ...rows.map(([name, counts]) => [
      name.replace(/\p{Cc}/gu, "?"),
      numberText(counts.blocks),
      numberText(counts.instructions),
      percent(counts.instructions, total),
      percent(counts.activeLanes, counts.offeredLanes),
      numberText(counts.bytesLoaded),
      numberText(counts.bytesStored),
    ]),
  ];
  return `${aligned(cells, 1).join("\n")}\n`;
}

/** What one of its tiles is to a block. */
import type { Launch } from "../launch.ts";
import { firstOutputWindow } from "../local-space.ts";
import type { Tile } from "../tiles/file.ts";

export function roleOf(
  { spaces }: Launch,
  tile: Tile,
): "input" | "output" | "scratch" {
  if (tile.isScratch) return "scratch";
  return spaces.local.tiles.includes(tile, firstOutputWindow)
    ? "output"
    : "input";
}

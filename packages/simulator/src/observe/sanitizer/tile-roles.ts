/** What one of its tiles is to a block. */
import type { Launch } from "../../state/launch.ts";
import { firstOutputWindow } from "../../state/local-space.ts";
import type { Tile } from "../../state/tile-file.ts";

export function roleOf(
  { spaces }: Launch,
  tile: Tile,
): "input" | "output" | "scratch" {
  if (tile.isScratch) return "scratch";
  return spaces.local.tiles.includes(tile, firstOutputWindow)
    ? "output"
    : "input";
}

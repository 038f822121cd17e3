import { lastAtOrBefore } from "@linx/diagnostics";
import type { Site } from "@linx/language-server/analysis";
import type { Excerpt } from "../protocol/source-views.ts";
import { linesOf } from "./lines.ts";

/** Cuts items in order of line into parts of a fixed size, and gives the part that has `line`. */
export function excerptOf<Item extends Pick<Site, "line" | "place">>(
  items: readonly Item[],
  line: number,
  size: number,
): Excerpt<readonly Item[]> {
  if (items.length <= size) return { content: items };

  const exact = items.findIndex(({ place }) => linesOf(place).includes(line));
  const nearest =
    exact < 0 ? lastAtOrBefore(items, line, (item) => item.line) : exact;
  const start = Math.floor(Math.max(0, nearest) / size) * size;
  const content = items.slice(start, start + size);
  const first = content[0]?.line ?? line;
  return { content, lines: { first, last: content.at(-1)?.line ?? first } };
}

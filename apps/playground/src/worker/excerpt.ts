import { lastAtOrBefore, type SourceLocation } from "@linx/diagnostics";
import type { Excerpt } from "../protocol/source-views.ts";

export function textAt({ excerpt, column, length }: SourceLocation): string {
  return excerpt.slice(column - 1, column - 1 + length);
}

/** Cuts items in order of line into parts of a fixed size, and gives the part that has `line`. */
export function excerptOf<Item extends { readonly line: number }>(
  items: readonly Item[],
  line: number,
  size: number,
): Excerpt<readonly Item[]> {
  if (items.length <= size) return { content: items };

  const nearest = lastAtOrBefore(items, line, (item) => item.line);
  const start = Math.floor(Math.max(0, nearest) / size) * size;
  const content = items.slice(start, start + size);
  const first = content[0]?.line ?? line;
  return { content, lines: { first, last: content.at(-1)?.line ?? first } };
}

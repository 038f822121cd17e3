/**
 * The order of what one selection takes. In GNU ld, a section whose pattern sorts goes before the
 * first section so far that is greater, and any other goes last. A stable sort gives the same
 * order, if the key of an unsorted section is the greatest section up to it.
 */
import { groupBy } from "@linx/diagnostics";
import type { script } from "@linx/parser";
import type { Chunk } from "../input/input.ts";
import { byName, byPriority, compareText } from "../sections/outputs.ts";

export interface Match {
  readonly chunk: Chunk;
  readonly pattern?: script.Pattern;
}

type Comparison = (a: Chunk, b: Chunk) => number;

const comparisons: Readonly<Record<script.Order, Comparison>> = {
  name: byName,
  priority: byPriority,
  alignment: (a, b) => b.section.alignment - a.section.alignment,
};

export function sortMatches(
  matches: readonly Match[],
  selection: script.Selection | undefined,
): Chunk[] {
  if (!selection) return matches.map(({ chunk }) => chunk);
  if (!selection.sortsFiles) return sortSections(matches, selection);

  return [...groupBy(matches, ({ chunk }) => sortedNameOf(chunk))]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, ofFile]) => sortSections(ofFile, selection));
}

/** A member goes by its archive first. */
function sortedNameOf({ file }: Chunk): string {
  const { name = "", origin } = file?.input ?? {};
  return origin ? `${origin.archive}\0${origin.member}` : name;
}

/** Patterns that sort in different ways follow one another. */
function sortSections(
  matches: readonly Match[],
  { patterns }: script.Selection,
): Chunk[] {
  const ways = groupBy(
    patterns.filter(({ orders }) => orders.length > 0),
    ({ orders }) => orders.join(),
  );
  const [firstWay] = ways.keys();
  if (!firstWay) return matches.map(({ chunk }) => chunk);

  const byWay = groupBy(
    matches,
    ({ pattern }) => pattern?.orders.join() || firstWay,
  );
  return [...ways].flatMap(([way, [pattern]]) =>
    sortBy(byWay.get(way) ?? [], pattern?.orders ?? []),
  );
}

function sortBy(
  matches: readonly Match[],
  orders: readonly script.Order[],
): Chunk[] {
  const compare: Comparison = (a, b) =>
    orders.reduce((result, order) => result || comparisons[order](a, b), 0);

  let greatest: Chunk | undefined;
  return matches
    .map(({ chunk, pattern }) => {
      if (!greatest || compare(chunk, greatest) > 0) greatest = chunk;
      return { chunk, key: pattern?.orders.length ? chunk : greatest };
    })
    .sort((a, b) => compare(a.key, b.key))
    .map(({ chunk }) => chunk);
}

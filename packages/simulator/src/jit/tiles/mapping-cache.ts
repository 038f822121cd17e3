/**
 * What was decided for recent mappings. A block in a loop gives the same mapping
 * each time, but for its bases and its scalar. Knowing it again takes a few
 * comparisons, where finding its kernel afresh takes longer than running it.
 */
import type { Expression } from "@linx/isa";
import type { Mapping } from "../../execute/tiles/kernels.ts";
import { isAlike, type View } from "../../execute/tiles/views.ts";

/** For each meaning. All copies share one. */
const capacity = 64;

interface Entry<Decision> {
  readonly mapping: Mapping;
  readonly decision: Decision;
}

export class RecentMappings<Decision> {
  readonly #entries = new WeakMap<Expression, Entry<Decision>[]>();

  find(mapping: Mapping): Decision | undefined {
    return this.#entries
      .get(mapping.meaning)
      ?.find((entry) => isRepeat(entry.mapping, mapping))?.decision;
  }

  add(mapping: Mapping, decision: Decision): void {
    const others = this.#entries.get(mapping.meaning) ?? [];
    const entries = [{ mapping, decision }, ...others].slice(0, capacity);
    this.#entries.set(mapping.meaning, entries);
  }
}

function isRepeat(a: Mapping, b: Mapping): boolean {
  return (
    a.shape.rows === b.shape.rows &&
    a.shape.columns === b.shape.columns &&
    isAlike(a.target, b.target) &&
    a.sources.length === b.sources.length &&
    a.sources.every((source, at) => isAlike(source, b.sources[at] as View))
  );
}

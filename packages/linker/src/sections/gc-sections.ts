/**
 * Leaves out the sections that the program cannot reach. From the roots, it
 * follows every relocation, `B.TEXT` among them, and two edges that no
 * relocation shows: from a member of a COMDAT group to the others, and from code
 * that runs on at its end to the code that the layout puts next.
 */
import { flowOf, holdsOnlyBodies } from "../input/flow.ts";
import { groupBy } from "../input/grouping.ts";
import type { Chunk, Globals } from "../input/input.ts";
import { referencesFrom } from "../input/references.ts";
import { arrayOf, chunksOf, type OutputSection } from "./output-sections.ts";

export interface Roots {
  readonly names: Iterable<string>;
  readonly chunks: Iterable<Chunk>;
}

/** Gives the chunks that it has left out. */
export function removeUnused(
  outputs: readonly OutputSection[],
  roots: Roots,
  globals: Globals,
): Chunk[] {
  const chunks = outputs.flatMap(chunksOf);
  const marker = new Marker(chunks);

  for (const chunk of [...roots.chunks, ...chunks.filter(isAlwaysNeeded)])
    marker.reach(chunk, 0);
  for (const name of roots.names) {
    const { chunk, symbol } = globals.get(name) ?? {};
    if (chunk) marker.reach(chunk, Number(symbol?.value));
  }
  marker.follow(globals);

  const unused = chunks.filter((chunk) => !marker.live.has(chunk));
  for (const chunk of unused) chunk.fate = "unused";
  return unused;
}

/** Start-up code and loaders find these without a relocation. */
function isAlwaysNeeded({ section, file }: Chunk): boolean {
  return (
    file === undefined ||
    section.flags.retain === true ||
    section.type === "note" ||
    arrayOf(section) !== undefined ||
    /^\.(init|fini|ctors|dtors)(\.|$)/.test(section.name)
  );
}

class Marker {
  readonly live = new Set<Chunk>();
  /** Each code chunk's successor, until execution is known to run on into it. */
  readonly #next: Map<Chunk, Chunk | undefined>;
  readonly #groups: Map<string | undefined, Chunk[]>;

  constructor(chunks: readonly Chunk[]) {
    const code = chunks.filter(({ section }) => section.flags.execute);
    this.#next = new Map(code.map((chunk, at) => [chunk, code[at + 1]]));
    this.#groups = groupBy(chunks, ({ section }) => section.group);
    this.#groups.delete(undefined);
  }

  reach(chunk: Chunk, offset: number): void {
    if (chunk.fate === "discarded") return;

    this.live.add(chunk);
    if (this.#next.has(chunk) && offset >= flowOf(chunk).tail)
      this.#runOn(chunk);
  }

  /** The loop also visits the chunks that it adds. */
  follow(globals: Globals): void {
    for (const chunk of this.live) {
      for (const { to, offset } of referencesFrom(chunk, globals))
        this.reach(to, offset);

      const { group } = chunk.section;
      for (const member of this.#groups.get(group) ?? []) this.live.add(member);
      this.#groups.delete(group);

      if (this.#next.has(chunk) && flowOf(chunk).runsOn) this.#runOn(chunk);
    }
  }

  /** Goes through sections with no code. To run into a body is no use of it. */
  #runOn(start: Chunk): void {
    for (let chunk = start; ; ) {
      const next = this.#next.get(chunk);
      this.#next.delete(chunk);
      if (!next) return;

      const isEmpty = flowOf(next).tail === 0;
      if (isEmpty || !holdsOnlyBodies(next)) this.live.add(next);
      if (!isEmpty) return;
      chunk = next;
    }
  }
}

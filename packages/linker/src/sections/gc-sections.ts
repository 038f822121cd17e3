/**
 * `--gc-sections`, by mark and sweep. From the roots it follows every relocation, `B.TEXT` among
 * them, and two edges that no relocation shows: from a member of a COMDAT group to the others,
 * and from code that falls through at its end to the code that the layout puts next.
 */

import { groupBy } from "@linx/diagnostics";
import { flowOf, holdsOnlyBodies } from "../input/flow.ts";
import type { Chunk, Globals } from "../input/input.ts";
import { referencesFrom } from "../input/references.ts";
import { arrayOf, chunksOf, type OutputSection } from "./outputs.ts";

/** Gives the chunks that it has left out. */
export function removeUnused(
  outputs: readonly OutputSection[],
  rootNames: readonly string[],
  rootChunks: readonly Chunk[],
  globals: Globals,
): Chunk[] {
  const chunks = outputs.flatMap(chunksOf);
  const marker = new Marker(chunks);

  for (const chunk of [...rootChunks, ...chunks.filter(isAlwaysNeeded)])
    marker.reach(chunk, 0);
  for (const name of rootNames) {
    const { chunk, symbol } = globals.get(name) ?? {};
    if (chunk) marker.reach(chunk, Number(symbol?.value));
  }
  marker.follow(globals);

  const unused = chunks.filter((chunk) => !marker.live.has(chunk));
  for (const chunk of unused) chunk.removal = "unused";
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
  /** Each code chunk's successor in the layout. An entry is deleted once its fall-through has been followed. */
  readonly #next: Map<Chunk, Chunk | undefined>;
  readonly #groups: Map<string | undefined, Chunk[]>;

  constructor(chunks: readonly Chunk[]) {
    const code = chunks.filter(({ section }) => section.flags.execute);
    this.#next = new Map(code.map((chunk, at) => [chunk, code[at + 1]]));
    this.#groups = groupBy(chunks, ({ section }) => section.group);
    this.#groups.delete(undefined);
  }

  reach(chunk: Chunk, offset: number): void {
    if (chunk.removal === "discarded") return;

    this.live.add(chunk);
    if (this.#next.has(chunk) && offset >= flowOf(chunk).tail)
      this.#fallThrough(chunk);
  }

  /** The loop also visits the chunks that it adds. */
  follow(globals: Globals): void {
    for (const chunk of this.live) {
      for (const { to, offset } of referencesFrom(chunk, globals))
        this.reach(to, offset);

      const { group } = chunk.section;
      for (const member of this.#groups.get(group) ?? []) this.live.add(member);
      this.#groups.delete(group);

      if (this.#next.has(chunk) && flowOf(chunk).fallsThrough)
        this.#fallThrough(chunk);
    }
  }

  /** Marks the next code section, and any empty ones before it. One that holds only bodies is not marked. */
  #fallThrough(start: Chunk): void {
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

/**
 * Races between the groups of a parallel block, in one space.
 *
 * Groups run one after another, so it is enough to note the first group in which
 * each instruction touches each byte. If that is the running group, no other has
 * touched the byte that way yet, and one that does later will find this one's note.
 */
import type { Space } from "@linx/isa";
import type { Launch } from "../../state/launch.ts";
import { between, partyOf, type Reports } from "./reports.ts";
import { reachedBefore, Shadow } from "./shadow.ts";
import { conflicts, type Touch } from "./word-access.ts";

export class Races {
  readonly #space: Space;
  /** A note's tag is its group. */
  readonly #shadow: Shadow;
  readonly #reports: Reports;

  constructor(space: Space, origin: number, reports: Reports) {
    this.#space = space;
    this.#shadow = new Shadow(origin);
    this.#reports = reports;
  }

  enterLaunch(): void {
    this.#shadow.forget();
  }

  check(launch: Launch, group: number, touch: Touch): void {
    const rule = launch.kind.rules.races?.[this.#space];
    if (!rule) return;

    const notes = this.#shadow.notesOn(touch.word);
    for (const note of notes) {
      const shared = note.bytes & touch.bytes;
      if (shared === 0 || note.tag === group || !conflicts(note, touch))
        continue;

      this.#reports.once(rule, note.instruction, touch.instruction, () => ({
        message: `two parallel groups race on ${this.#reports.nameOf(launch, this.#space, touch.word, shared)}`,
        ...between(
          launch,
          partyOf(touch, launch.grid, group),
          partyOf(note, launch.grid, note.tag),
        ),
        help: "parallel groups run in any order: give each its own bytes, or use a reduction or a sequential block",
      }));
    }
    this.#shadow.add(touch, reachedBefore(notes, touch), group);
  }
}

/** A8.13: a memory block and a scalar block conflict, with no SYS block between them (A8.14). */

import type { Mark } from "@linx/validator";
import type { Group } from "../../state/group.ts";
import type { Launch } from "../../state/launch.ts";
import { headerMark, laneMark, markOf, type Reports } from "./reports.ts";
import { reachedBefore, Shadow } from "./shadow.ts";
import { type Accessor, conflictingBytes, type Touch } from "./word-access.ts";

/** A launch whose groups have the tags from `firstTag` on. */
interface Tagged {
  readonly launch: Launch;
  readonly firstTag: number;
}

export class ScalarOverlap {
  readonly #scalars: Shadow;
  readonly #groups: Shadow;
  /** The launches that have left notes, oldest first. */
  #launches: Tagged[] = [];
  readonly #reports: Reports;

  constructor(origin: number, reports: Reports) {
    this.#scalars = new Shadow(origin);
    this.#groups = new Shadow(origin);
    this.#reports = reports;
  }

  synchronise(): void {
    this.#scalars.forget();
    this.#groups.forget();
    this.#launches = [];
  }

  checkScalar(touch: Touch): void {
    for (const note of this.#groups.notesOn(touch.word)) {
      const shared = conflictingBytes(note, touch);
      if (shared === 0) continue;

      const { launch, firstTag } = this.#launches.findLast(
        (tagged) => tagged.firstTag <= note.tag,
      ) as Tagged;
      this.#report(launch, touch, note, shared, () => [
        markOf(touch, "a scalar block"),
        laneMark(note, launch.grid, note.tag - firstTag),
      ]);
    }

    const notes = this.#scalars.notesOn(touch.word);
    this.#scalars.add(touch, reachedBefore(notes, touch), 0);
  }

  checkGroup({ launch, number: group }: Group, touch: Touch): void {
    for (const note of this.#scalars.notesOn(touch.word)) {
      const shared = conflictingBytes(note, touch);
      if (shared === 0) continue;

      this.#report(launch, touch, note, shared, () => [
        laneMark(touch, launch.grid, group),
        markOf(note, "a scalar block"),
      ]);
    }

    const last = this.#launches.at(-1);
    const nextTag = last ? last.firstTag + last.launch.grid.groups : 0;
    const tagged =
      last?.launch === launch ? last : { launch, firstTag: nextTag };
    const known = reachedBefore(this.#groups.notesOn(touch.word), touch);
    const isNew = this.#groups.add(touch, known, tagged.firstTag + group);
    if (isNew && tagged !== last) this.#launches.push(tagged);
  }

  #report(
    launch: Launch,
    touch: Touch,
    earlier: Accessor,
    bytes: number,
    marks: () => [Mark, Mark],
  ): void {
    const rule = launch.kind.rules.scalarOverlap;
    if (!rule) return;

    this.#reports.once(rule, earlier.instruction, touch.instruction, () => ({
      message: `a memory block and a scalar block both reach ${this.#reports.nameOf(launch, "global", touch.word, bytes)}`,
      marks: [...marks(), headerMark(launch)],
      help: "put a SYS block between them",
    }));
  }
}

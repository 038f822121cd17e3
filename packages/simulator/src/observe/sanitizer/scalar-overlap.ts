/** A8.13: a memory block and a scalar block conflict, with no SYS block between them (A8.14). */
import type { Mark } from "@linx/blocks";
import type { Group, Launch } from "../../state/launch.ts";
import { headerMark, laneMark, markOf, type Reports } from "./reports.ts";
import {
  type Accessor,
  conflictingBytes,
  reachedBefore,
  ShadowMemory,
  type WordAccess,
} from "./shadow.ts";

/** The entries of this launch have the tag `firstTag` plus their group. */
interface Tagged {
  readonly launch: Launch;
  readonly firstTag: number;
}

export class ScalarOverlap {
  readonly #scalars: ShadowMemory;
  readonly #groups: ShadowMemory;
  /** The launches that have left entries, oldest first. */
  #launches: Tagged[] = [];
  readonly #reports: Reports;

  constructor(origin: number, reports: Reports) {
    this.#scalars = new ShadowMemory(origin);
    this.#groups = new ShadowMemory(origin);
    this.#reports = reports;
  }

  synchronise(): void {
    this.#scalars.forget();
    this.#groups.forget();
    this.#launches = [];
  }

  checkScalar(access: WordAccess): void {
    for (const entry of this.#groups.entriesOn(access.word)) {
      const shared = conflictingBytes(entry, access);
      if (shared === 0) continue;

      const { launch, firstTag } = this.#launches.findLast(
        (tagged) => tagged.firstTag <= entry.tag,
      ) as Tagged;
      this.#report(launch, access, entry, shared, () => [
        markOf(access, "a scalar block"),
        laneMark(entry, launch.grid, entry.tag - firstTag),
      ]);
    }

    const entries = this.#scalars.entriesOn(access.word);
    this.#scalars.add(access, reachedBefore(entries, access), 0);
  }

  checkGroup({ launch, number: group }: Group, access: WordAccess): void {
    for (const entry of this.#scalars.entriesOn(access.word)) {
      const shared = conflictingBytes(entry, access);
      if (shared === 0) continue;

      this.#report(launch, access, entry, shared, () => [
        laneMark(access, launch.grid, group),
        markOf(entry, "a scalar block"),
      ]);
    }

    const last = this.#launches.at(-1);
    const nextTag = last ? last.firstTag + last.launch.grid.groups : 0;
    const tagged =
      last?.launch === launch ? last : { launch, firstTag: nextTag };
    const known = reachedBefore(this.#groups.entriesOn(access.word), access);
    const isNew = this.#groups.add(access, known, tagged.firstTag + group);
    if (isNew && tagged !== last) this.#launches.push(tagged);
  }

  #report(
    launch: Launch,
    access: WordAccess,
    earlier: Accessor,
    bytes: number,
    marks: () => [Mark, Mark],
  ): void {
    const rule = launch.kind.rules.scalarOverlap;
    if (!rule) return;

    this.#reports.once(rule, earlier.instruction, access.instruction, () => ({
      message: `a memory block and a scalar block both reach ${this.#reports.nameOf(launch, "global", access.word, bytes)}`,
      marks: [...marks(), headerMark(launch)],
      help: "put a SYS block between them",
    }));
  }
}

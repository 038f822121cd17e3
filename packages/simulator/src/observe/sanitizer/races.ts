/**
 * The race detector for one address space. It finds two kinds of conflict:
 *
 * - Between the groups of a parallel block. Groups run one after another, so it is enough
 *   to record the first group in which each instruction reaches each byte. A later group
 *   then finds that entry.
 * - Between the lanes of one group, as when lane 1 loads what lane 0 stores. The result
 *   then changes with the number of lanes, which software does not choose.
 */
import type { Space } from "@linx/isa";
import type { Group } from "../../state/group.ts";
import { between, type Reports } from "./reports.ts";
import { isAlike, type Note, reachedBefore, Shadow } from "./shadow.ts";
import {
  conflictingBytes,
  noLane,
  type Touch,
  wordSize,
} from "./word-access.ts";

export class RaceDetector {
  readonly #space: Space;
  readonly #reports: Reports;
  /** The tag of an entry is its group. */
  readonly #ofLaunch: Shadow;
  /** The tag of an entry is the value that was stored. */
  readonly #ofGroup: Shadow;

  constructor(space: Space, origin: number, reports: Reports) {
    this.#space = space;
    this.#reports = reports;
    this.#ofLaunch = new Shadow(origin);
    this.#ofGroup = new Shadow(origin);
  }

  enterGroup(isFirst: boolean): void {
    if (isFirst) this.#ofLaunch.forget();
    this.#ofGroup.forget();
  }

  checkGroups(group: Group, touch: Touch): void {
    const { launch, number } = group;
    const rule = launch.kind.rules.races?.[this.#space];
    if (!rule) return;

    const notes = this.#ofLaunch.notesOn(touch.word);
    for (const note of notes) {
      const shared = conflictingBytes(note, touch);
      if (shared === 0 || note.tag === number) continue;

      this.#reports.once(rule, note.instruction, touch.instruction, () => ({
        message: `two parallel groups race on ${this.#reports.nameOf(launch, this.#space, touch.word, shared)}`,
        ...between(group, touch, note, note.tag),
        help: "parallel groups run in any order: give each its own bytes, or use a reduction or a sequential block",
      }));
    }
    this.#ofLaunch.add(touch, reachedBefore(notes, touch), number);
  }

  checkLanes(group: Group, touch: Touch): void {
    // An access that a group makes once keeps its order with those of all lanes (A7.12).
    if (touch.lane === noLane) return;

    const { instruction, word, value } = touch;
    const notes = this.#ofGroup.notesOn(word);
    for (const note of notes) {
      const areStores = note.kind === touch.kind;
      const harmless = areStores ? equalBytes(note.tag, value) : 0;
      const shared = conflictingBytes(note, touch) & ~harmless;
      if (shared === 0 || note.lane === touch.lane) continue;

      this.#reports.once(
        "lane-dependence",
        note.instruction,
        instruction,
        () => {
          const byte = this.#reports.nameOf(
            group.launch,
            this.#space,
            word,
            shared,
          );
          return {
            message: areStores
              ? `two lanes of one group store different values to ${byte}`
              : `one lane loads ${byte}, and another lane of its group stores it`,
            ...between(group, touch, note),
            help: "iterations that depend on each other belong in different groups, such as the rows (lc1) of a sequential block",
          };
        },
      );
    }
    this.#ofGroup.add(touch, witnessed(notes, touch), value);
  }
}

/** A bit for each byte in which two words agree. */
function equalBytes(a: number, b: number): number {
  let bytes = 0;
  for (let at = 0; at < wordSize; at++) {
    if ((((a ^ b) >>> (8 * at)) & 0xff) === 0) bytes |= 1 << at;
  }
  return bytes;
}

/**
 * The bytes for which a note of this touch would add nothing. A later touch looks
 * for another lane with another value. Two notes of this lane with different
 * values give it one whenever this touch would, and so do two lanes with this value.
 */
function witnessed(notes: readonly Note[], touch: Touch): number {
  let known = 0;
  let ofLane = 0;
  let ofValue = 0;
  for (const note of notes) {
    if (!isAlike(note, touch)) continue;

    const sameLane = note.lane === touch.lane ? note.bytes : 0;
    const sameValue = note.bytes & equalBytes(note.tag, touch.value);
    known |= (sameLane & sameValue) | (sameLane & ofLane);
    known |= sameValue & ofValue;
    ofLane |= sameLane;
    ofValue |= sameValue;
  }
  return known;
}

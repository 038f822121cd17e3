/**
 * Iterations of one group that depend on each other, in one space. The result of
 * such a body changes with the number of lanes, which software does not choose.
 */
import type { Space } from "@linx/isa";
import type { Launch } from "../../state/launch.ts";
import { between, partyOf, type Reports } from "./reports.ts";
import { isAlike, type Note, Shadow } from "./shadow.ts";
import { conflicts, noLane, type Touch, wordSize } from "./word-access.ts";

export class LaneDependence {
  readonly #space: Space;
  /** A note's tag is its value. */
  readonly #shadow: Shadow;
  readonly #reports: Reports;

  constructor(space: Space, origin: number, reports: Reports) {
    this.#space = space;
    this.#shadow = new Shadow(origin);
    this.#reports = reports;
  }

  enterGroup(): void {
    this.#shadow.forget();
  }

  check(launch: Launch, group: number, touch: Touch): void {
    // What a group does once is no iteration's, and keeps its order with all of them (A7.12).
    if (touch.lane === noLane) return;

    const notes = this.#shadow.notesOn(touch.word);
    for (const note of notes) {
      if (note.lane === touch.lane || !conflicts(note, touch)) continue;

      const areStores = note.kind === touch.kind;
      const harmless = areStores ? equalBytes(note.tag, touch.value) : 0;
      const shared = note.bytes & touch.bytes & ~harmless;
      if (shared !== 0) this.#report(launch, group, touch, note, shared);
    }
    this.#shadow.add(touch, witnessed(notes, touch), touch.value);
  }

  #report(
    launch: Launch,
    group: number,
    touch: Touch,
    note: Note,
    bytes: number,
  ): void {
    const { instruction, word, kind } = touch;
    this.#reports.once("lane-dependence", note.instruction, instruction, () => {
      const byte = this.#reports.nameOf(launch, this.#space, word, bytes);
      return {
        message:
          note.kind === kind
            ? `two lanes of one group store different values to ${byte}`
            : `one lane loads ${byte}, and another lane of its group stores it`,
        ...between(
          launch,
          partyOf(touch, launch.grid, group),
          partyOf(note, launch.grid, group),
        ),
        help: "iterations that depend on each other belong in different groups, such as the rows (lc1) of a sequential block",
      };
    });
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

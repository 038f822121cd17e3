/**
 * The race detector for one address space. It finds two kinds of conflict:
 *
 * - Between the groups of a parallel block. Groups run one after another, so it is enough
 *   to record the first group in which each instruction reaches each byte. A later group
 *   then finds that entry.
 * - Between the lanes of one group, as when lane 1 loads what lane 0 stores. The result
 *   then changes with the number of lanes, which software does not choose.
 */
import type { Finding } from "@linx/blocks";
import type { Space } from "@linx/isa";
import type { Group } from "../../state/launch.ts";
import { between, type Reports } from "./reports.ts";
import {
  conflictingBytes,
  isSameSite,
  noLane,
  reachedBefore,
  type ShadowEntry,
  ShadowMemory,
  type WordAccess,
  wordSize,
} from "./shadow.ts";

export class RaceDetector {
  readonly #space: Space;
  readonly #reports: Reports;
  /** The tag of an entry is its group. */
  readonly #ofLaunch: ShadowMemory;
  /** The tag of an entry is the value that was stored. */
  readonly #ofGroup: ShadowMemory;

  constructor(space: Space, origin: number, reports: Reports) {
    this.#space = space;
    this.#reports = reports;
    this.#ofLaunch = new ShadowMemory(origin);
    this.#ofGroup = new ShadowMemory(origin);
  }

  enterGroup(isFirst: boolean): void {
    if (isFirst) this.#ofLaunch.forget();
    this.#ofGroup.forget();
  }

  checkGroups(group: Group, access: WordAccess): void {
    const { launch, number } = group;
    const rule = launch.kind.rules.races?.[this.#space];
    if (!rule) return;

    const entries = this.#ofLaunch.entriesOn(access.word);
    for (const entry of entries) {
      const shared = conflictingBytes(entry, access);
      if (shared === 0 || entry.tag === number) continue;

      const isRace = this.#reports.once(
        rule,
        entry.instruction,
        access.instruction,
        () => ({
          message: `two parallel groups race on ${this.#reports.nameOf(launch, this.#space, access.word, shared)}`,
          ...between(group, access, entry, entry.tag),
          help: "parallel groups run in any order: give each its own bytes, or use a reduction or a sequential block",
        }),
      );
      if (!isRace) continue;
      this.#reports.racer(entry.tag, entry);
      this.#reports.racer(number, access);
    }
    this.#ofLaunch.add(access, reachedBefore(entries, access), number);
  }

  checkLanes(group: Group, access: WordAccess): void {
    // An access that a group makes once keeps its order with those of all lanes (A7.12).
    if (access.lane === noLane) return;

    const { launch } = group;
    const { instruction, word, value } = access;
    const entries = this.#ofGroup.entriesOn(word);
    for (const entry of entries) {
      const areStores = entry.kind === access.kind;
      const harmless = areStores ? equalBytes(entry.tag, value) : 0;
      const shared = conflictingBytes(entry, access) & ~harmless;
      if (shared === 0 || entry.lane === access.lane) continue;

      const describe = (): Omit<Finding, "code"> => {
        const byte = this.#reports.nameOf(launch, this.#space, word, shared);
        return {
          message: areStores
            ? `two lanes of one group store different values to ${byte}`
            : `one lane loads ${byte}, and another lane of its group stores it`,
          ...between(group, access, entry),
          help: "iterations that depend on each other belong in different groups, such as the rows (lc1) of a sequential block",
        };
      };
      const earlier = entry.instruction;
      if (
        !this.#reports.once("lane-dependence", earlier, instruction, describe)
      )
        continue;
      this.#reports.racer(group.number, entry);
      this.#reports.racer(group.number, access);
    }
    this.#ofGroup.add(access, redundantBytes(entries, access), value);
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
 * The bytes for which an entry of this access would find no new race. A later access conflicts
 * with an entry of another lane and another value. Two entries of this lane with different values
 * catch all that this one would, and so do two entries of different lanes with this value.
 */
function redundantBytes(
  entries: readonly ShadowEntry[],
  access: WordAccess,
): number {
  let known = 0;
  let ofLane = 0;
  let ofValue = 0;
  for (const entry of entries) {
    if (!isSameSite(entry, access)) continue;

    const sameLane = entry.lane === access.lane ? entry.bytes : 0;
    const sameValue = entry.bytes & equalBytes(entry.tag, access.value);
    known |= (sameLane & sameValue) | (sameLane & ofLane);
    known |= sameValue & ofValue;
    ofLane |= sameLane;
    ofValue |= sameValue;
  }
  return known;
}

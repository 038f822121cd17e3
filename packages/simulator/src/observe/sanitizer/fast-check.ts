/**
 * Whether a launch is sure to get no report. Races and dependent lanes are one
 * question here: do two iterations conflict on a byte? In a parallel block it is asked
 * of the whole launch. In a sequential block, and of scratch, it is asked of each group.
 */

import type { AccessSpan, LaunchGuard } from "../../execute/launch-guard.ts";
import type { Launch } from "../../state/launch.ts";
import { firstOutputWindow } from "../../state/local-space.ts";
import type { Tile } from "../../state/tile-file.ts";
import { type Claims, ways } from "./access-summary.ts";
import type { BodyFacts } from "./facts.ts";
import type { UnwrittenBytes } from "./unwritten-bytes.ts";
import { WrittenBytes } from "./written-bytes.ts";

/** What outlasts a launch. */
export interface Records {
  readonly ofLaunch: Claims;
  readonly ofGroup: Claims;
  readonly unwritten: UnwrittenBytes;
}

export class FastCheck implements LaunchGuard {
  readonly #launch: Launch;
  readonly #facts: BodyFacts;
  readonly #records: Records;
  /** By window. Those of the outputs are its own until the launch is accepted. */
  readonly #written: (WrittenBytes | undefined)[] = [];
  #group = -1;
  #firstIteration = 0;

  constructor(launch: Launch, facts: BodyFacts, records: Records) {
    this.#launch = launch;
    this.#facts = facts;
    this.#records = records;
    records.ofLaunch.forget(facts.cellBits);
  }

  passes(span: AccessSpan): boolean {
    const { kind, spaces } = this.#launch;
    const { group, window } = span;
    if (group !== this.#group) this.#enterGroup(group);
    if (window === 0)
      return !this.#facts.storesToMemory || this.#claim(span, kind.isParallel);

    const tile = spaces.local.tiles[window] as Tile;
    return (
      this.#followWrites(span, tile) &&
      (window < firstOutputWindow ||
        this.#claim(span, kind.isParallel && !tile.isScratch))
    );
  }

  accept(): void {
    const { tiles } = this.#launch.spaces.local;
    this.#written.forEach((written, window) => {
      if (written)
        this.#records.unwritten.adopt(tiles[window] as Tile, written);
    });
  }

  #enterGroup(group: number): void {
    const { grid, scratch, spaces } = this.#launch;
    this.#group = group;
    this.#firstIteration = grid.firstOf(group);
    this.#records.ofGroup.forget(this.#facts.cellBits);
    if (scratch) this.#written[spaces.local.tiles.indexOf(scratch)] = undefined;
  }

  /** What a group does once counts as its first lane's where it can race, and elsewhere not at all. */
  #claim({ site, lane, count, start }: AccessSpan, canRace: boolean): boolean {
    if (!canRace && !site.isPerLane) return true;

    const claims = canRace ? this.#records.ofLaunch : this.#records.ofGroup;
    const plain = site.op === "load" ? ways.load : ways.store;
    const way = site.isAtomic ? ways.atomic : plain;
    const iteration = this.#firstIteration + lane;
    return claims.add(start, site.size, count, iteration, way);
  }

  /** A parallel group must have written an output's byte itself. If another did, the two race. */
  #followWrites(
    { site, count, window, start }: AccessSpan,
    tile: Tile,
  ): boolean {
    this.#written[window] ??=
      window < firstOutputWindow
        ? this.#records.unwritten.writtenOf(tile)
        : new WrittenBytes(tile);

    const written = this.#written[window];
    const offset = start - tile.bytes.byteOffset;
    const end = offset + count * site.size;
    if (site.op === "load") return written.has(offset, end);

    written.add(offset, end);
    return true;
  }
}

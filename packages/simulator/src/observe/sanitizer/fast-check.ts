/**
 * The sanitizer's fast path: a guard that passes only a launch that would get no report. Races
 * between groups and between lanes are one question here: do two iterations conflict on a byte? In
 * a parallel block it is asked of the whole launch. In a sequential block, and of scratch, it is
 * asked of each group.
 */
import type { AccessSpan, LaunchGuard } from "../../execute/launch-guard.ts";
import type { Launch } from "../../state/launch.ts";
import { firstOutputWindow } from "../../state/local-space.ts";
import type { Tile } from "../../state/tile-file.ts";
import { type AccessSummary, modeBits } from "./access-summary.ts";
import type { BodyFacts } from "./facts.ts";
import type { MemoryGuard } from "./memory/memory-guard.ts";
import { type UnwrittenBytes, WrittenBytes } from "./unwritten-bytes.ts";

/** Shared by all launches. */
export interface CheckStorage {
  readonly ofLaunch: AccessSummary;
  readonly ofGroup: AccessSummary;
  readonly unwritten: UnwrittenBytes;
}

export class FastCheck implements LaunchGuard {
  readonly #launch: Launch;
  readonly #facts: BodyFacts;
  readonly #storage: CheckStorage;
  readonly #memory: MemoryGuard;
  /** By window. Those of the outputs are passed on only if the launch is accepted. */
  readonly #written: (WrittenBytes | undefined)[] = [];
  #group = -1;
  #firstIteration = 0;

  constructor(
    launch: Launch,
    facts: BodyFacts,
    storage: CheckStorage,
    memory: MemoryGuard,
  ) {
    this.#memory = memory;
    this.#launch = launch;
    this.#facts = facts;
    this.#storage = storage;
    storage.ofLaunch.forget(facts.cellBits);
  }

  passes(span: AccessSpan): boolean {
    const { kind, spaces } = this.#launch;
    const { group, window } = span;
    if (group !== this.#group) this.#enterGroup(group);
    if (window === 0) {
      const verdict = this.#memory.check(span);
      return verdict === "mayRace" && this.#facts.stores.length > 0
        ? this.#summarize(span, kind.isParallel)
        : verdict !== "fails";
    }

    const tile = spaces.local.tiles[window] as Tile;
    return (
      this.#followWrites(span, tile) &&
      (window < firstOutputWindow ||
        this.#summarize(span, kind.isParallel && !tile.isScratch))
    );
  }

  accept(): void {
    this.#memory.accept();
    const { tiles } = this.#launch.spaces.local;
    this.#written.forEach((written, window) => {
      if (written)
        this.#storage.unwritten.adopt(tiles[window] as Tile, written);
    });
  }

  #enterGroup(group: number): void {
    const { grid, scratch, spaces } = this.#launch;
    this.#group = group;
    this.#firstIteration = grid.firstOf(group);
    this.#storage.ofGroup.forget(this.#facts.cellBits);
    if (scratch) this.#written[spaces.local.tiles.indexOf(scratch)] = undefined;
  }

  /**
   * An access that a group makes once can race with other groups, as its first lane's, but not
   * with its own lanes.
   */
  #summarize(
    { site, lane, count, start }: AccessSpan,
    canRace: boolean,
  ): boolean {
    if (!canRace && !site.isPerLane) return true;

    const summary = canRace ? this.#storage.ofLaunch : this.#storage.ofGroup;
    const plain = site.op === "load" ? modeBits.load : modeBits.store;
    const mode = site.isAtomic ? modeBits.atomic : plain;
    const iteration = this.#firstIteration + lane;
    return summary.add(start, site.size, count, iteration, mode);
  }

  /** Fails on a load of unwritten bytes. If another parallel group wrote them, the summary finds the race. */
  #followWrites(
    { site, count, window, start }: AccessSpan,
    tile: Tile,
  ): boolean {
    this.#written[window] ??=
      window < firstOutputWindow
        ? this.#storage.unwritten.writtenOf(tile)
        : new WrittenBytes(tile);

    const written = this.#written[window];
    const offset = start - tile.bytes.byteOffset;
    const end = offset + count * site.size;
    if (site.op === "load") return written.has(offset, end);

    written.add(offset, end);
    return true;
  }
}

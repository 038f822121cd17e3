/**
 * The sanitizer's fast path: a guard that passes only a launch that would get no report. Races
 * between groups and between lanes are one question here: do two iterations conflict on a byte? In
 * a parallel block it is asked of the whole launch. In a sequential block, and of scratch, it is
 * asked of each group.
 */
import type { Accesses, LaunchGuard } from "../../execute/launch-guard.ts";
import type { Launch } from "../../state/launch.ts";
import { firstOutputWindow } from "../../state/local-space.ts";
import type { AddressRange } from "../../state/memory.ts";
import type { Tile } from "../../state/tile-file.ts";
import type { ByteSet } from "../../state/tile-table.ts";
import { type AccessSummary, modeBits } from "./access-summary.ts";
import type { BodyFacts } from "./facts.ts";
import type { MemoryGuard, Verdict } from "./memory/memory-guard.ts";
import { writtenOf } from "./unwritten-bytes.ts";
import { WrittenBytes } from "./written-bytes.ts";

/** Shared by all launches. */
export interface CheckStorage {
  readonly ofLaunch: AccessSummary;
  readonly ofGroup: AccessSummary;
}

export class FastCheck implements LaunchGuard {
  readonly #launch: Launch;
  readonly #facts: BodyFacts;
  readonly #storage: CheckStorage;
  readonly #memory: MemoryGuard;
  /** By window. Those of the outputs are passed on only if the launch is accepted. */
  readonly #written: (ByteSet | undefined)[] = [];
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

  passes(accesses: Accesses): boolean {
    const { kind, spaces } = this.#launch;
    const { group, window } = accesses;
    if (group !== this.#group) this.#enterGroup(group);
    if (window === 0) {
      const verdict = this.#checkMemory(accesses);
      return verdict === "mayRace"
        ? this.#summarize(accesses, kind.isParallel)
        : verdict === "quiet";
    }

    const tile = spaces.local.tiles[window] as Tile;
    return (
      this.#followWrites(accesses, tile) &&
      (window < firstOutputWindow ||
        this.#summarize(accesses, kind.isParallel && !tile.isScratch))
    );
  }

  quietRange({ site, window, start, end }: Accesses): AddressRange | undefined {
    if (site.op === "store" && !site.isAtomic) return undefined;
    if (window === 0) {
      const range = this.#memory.uniformRange(site, start, end);
      return range && this.#memory.check(site, start, end) === "quiet"
        ? range
        : undefined;
    }

    const tile = this.#launch.spaces.local.tiles[window] as Tile;
    const {
      offset,
      bytes: { length },
    } = tile;
    const isQuiet =
      window < firstOutputWindow &&
      this.#writtenOf(window, tile).has(0, length);
    return isQuiet ? { start: offset, end: offset + length } : undefined;
  }

  accept(): void {
    this.#memory.accept();
    const { tiles } = this.#launch.spaces.local;
    this.#written.forEach((written, window) => {
      if (written) (tiles[window] as Tile).written = written;
    });
  }

  reject(): void {
    this.#memory.reject();
  }

  #enterGroup(group: number): void {
    const { grid, scratch, spaces } = this.#launch;
    this.#group = group;
    this.#firstIteration = grid.firstOf(group);
    this.#storage.ofGroup.forget(this.#facts.cellBits);
    if (scratch) this.#written[spaces.local.tiles.indexOf(scratch)] = undefined;
  }

  /** Accesses with gaps are checked one by one only if their range will not do. */
  #checkMemory(accesses: Accesses): Verdict {
    const memory = this.#memory;
    const { site, start, end } = accesses;
    if (fillsRange(accesses) || memory.uniformRange(site, start, end))
      return memory.check(site, start, end);

    const passes = (at: number): boolean =>
      memory.check(site, at, at + site.size) !== "fails";
    return everyElement(accesses, passes) ? "mayRace" : "fails";
  }

  /**
   * An access that a group makes once can race with other groups, as its first lane's, but not
   * with its own lanes.
   */
  #summarize(
    { site, lane, count, start, stride, list }: Accesses,
    canRace: boolean,
  ): boolean {
    if (!canRace && !site.isPerLane) return true;

    const summary = canRace ? this.#storage.ofLaunch : this.#storage.ofGroup;
    const plain = site.op === "load" ? modeBits.load : modeBits.store;
    const mode = site.isAtomic ? modeBits.atomic : plain;
    const iteration = this.#firstIteration + lane;
    return list
      ? summary.addEach(list, site.size, count, iteration, mode)
      : summary.add(start, site.size, stride, count, iteration, mode);
  }

  /** Fails on a load of unwritten bytes. If another parallel group wrote them, the summary finds the race. */
  #followWrites(accesses: Accesses, tile: Tile): boolean {
    const { site, window, start, end } = accesses;
    const written = this.#writtenOf(window, tile);
    const origin = tile.offset;
    const follow = (from: number, to: number): boolean => {
      if (site.op === "load") return written.has(from - origin, to - origin);
      written.add(from - origin, to - origin);
      return true;
    };
    return fillsRange(accesses)
      ? follow(start, end)
      : everyElement(accesses, (at) => follow(at, at + site.size));
  }

  #writtenOf(window: number, tile: Tile): ByteSet {
    this.#written[window] ??=
      window < firstOutputWindow
        ? writtenOf(tile)
        : new WrittenBytes(tile.bytes.length);
    return this.#written[window];
  }
}

function fillsRange({ list, stride, site }: Accesses): boolean {
  return !list && stride === site.size;
}

function everyElement(
  { list, count, start: first, stride }: Accesses,
  passes: (start: number) => boolean,
): boolean {
  for (let lane = 0; lane < count; lane++) {
    const start = list ? list[lane] : first + lane * stride;
    if (start && !passes(start)) return false;
  }
  return true;
}

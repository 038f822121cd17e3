/**
 * The host's side of a speculative launch (see execute/launch-guard.ts): it feeds the access log
 * to the guard, and rolls the launch back if that fails.
 */
import { alignUp } from "@linx/elf";
import {
  type Accesses,
  type AccessSite,
  type LaunchGuard,
  widestStride,
} from "../../../execute/launch-guard.ts";
import type { Launch } from "../../../state/launch.ts";
import { log, longestStrip, record, slot } from "../layout.ts";
import type { LoggedSite, LogReader } from "../translation.ts";
import { UndoLog } from "./undo-log.ts";

/** Unwinds translated code. */
class GuardFailure extends Error {}

interface KnownSite extends LoggedSite {
  /** The guard that was last asked for a quiet range, and the range in which all members are quiet. */
  asked: LaunchGuard | undefined;
  /** Its records under that guard. */
  records: number;
  window: number;
  start: number;
  end: number;
}

export class Speculation implements LogReader {
  readonly #undoLog: UndoLog;
  readonly #words: Uint32Array;
  readonly #sites: KnownSite[] = [];
  /** Both are reused for every record. */
  readonly #list = new Uint32Array(longestStrip);
  // biome-ignore format: a line
  readonly #accesses: Accesses = { site: {} as AccessSite, group: 0, lane: 0, count: 0, window: 0, start: 0, end: 0, list: undefined, stride: 0 };
  #guard!: LaunchGuard;

  constructor(buffer: ArrayBuffer) {
    this.#undoLog = new UndoLog(buffer);
    this.#words = new Uint32Array(buffer, 0, log.end / 4);
    this.#words[2 * slot.logEnd] = log.start;
  }

  addSite({ members, isListed }: LoggedSite): number {
    return (
      this.#sites.push({
        members,
        isListed,
        asked: undefined,
        records: 0,
        window: 0,
        start: 0,
        end: 0,
      }) - 1
    );
  }

  /** Returns what `work` does, or undefined if the launch has been rolled back. */
  run(
    launch: Launch,
    guard: LaunchGuard,
    work: () => number,
  ): number | undefined {
    const outputs = [...launch.outputs];
    this.#guard = guard;
    try {
      const instructions = this.#checked(work);
      guard.accept();
      return instructions;
    } catch (stop) {
      if (!(stop instanceof GuardFailure)) throw stop;

      guard.reject();
      this.#undoLog.restore();
      Object.assign(launch.outputs, outputs);
      for (const tile of launch.spaces.local.outputs) tile?.bytes.fill(0);
      return undefined;
    } finally {
      this.#undoLog.forget();
    }
  }

  fail(): never {
    throw new GuardFailure();
  }

  savePages(first: number, last: number): void {
    this.#undoLog.save(first, last);
  }

  checkLog(): void {
    const words = this.#words;
    const accesses = this.#accesses;
    const end = (words[2 * slot.logEnd] as number) / 4;
    words[2 * slot.logEnd] = log.start;

    for (let at = log.start / 4; at < end; ) {
      const known = this.#sites[words[at + record.site] as number] as KnownSite;
      const count = words[at + record.count] as number;
      accesses.window = words[at + record.window] as number;
      accesses.start = words[at + record.low] as number;
      accesses.end = words[at + record.high] as number;
      if (accesses.end > 0 && !this.#isQuiet(known))
        this.#submit(at, known, count);
      at += record.end + (known.isListed ? alignUp(count, 4) : 0);
    }
  }

  /** The log is checked even if `work` is stopped by a limit. */
  #checked(work: () => number): number {
    try {
      return work();
    } finally {
      this.checkLog();
    }
  }

  /** A record at the edge of an array may have no quiet range, so it asks again, ever more rarely. */
  #isQuiet(known: KnownSite): boolean {
    const accesses = this.#accesses;
    const records = known.asked === this.#guard ? known.records : 0;
    known.records = records + 1;
    if (records === 0 || (known.end === 0 && (records & (records - 1)) === 0)) {
      known.asked = this.#guard;
      known.window = accesses.window;
      known.start = 0;
      known.end = 2 ** 32;
      for (const { site } of known.members) {
        accesses.site = site;
        const range =
          known.end > 0 ? this.#guard.quietRange(accesses) : undefined;
        known.start = Math.max(known.start, range?.start ?? 0);
        known.end = Math.min(known.end, range?.end ?? 0);
      }
    }
    return (
      accesses.window === known.window &&
      accesses.start >= known.start &&
      accesses.end <= known.end
    );
  }

  #submit(at: number, { members, isListed }: KnownSite, count: number): void {
    const words = this.#words;
    const accesses = this.#accesses;
    const { start: low, end: high } = accesses;
    const stride = (words[at + record.stride] as number) | 0;
    const isWhole =
      !words[at + record.inactive] && !words[at + record.inactive + 1];
    accesses.group = words[at + record.group] as number;

    for (const { site, distance } of members) {
      const first = ((words[at + record.first] as number) + distance) >>> 0;
      accesses.site = site;
      const step = count === 1 ? site.size : stride;
      accesses.stride = step;
      if (!isListed && isWhole && step >= site.size && step <= widestStride) {
        const end = first + (count - 1) * step + site.size;
        this.#describe(0, count, first, end, undefined);
      } else {
        if (isListed) this.#copyList(at, count, distance);
        else this.#makeList(at, count, first, stride);
        this.#describe(0, count, low, high, this.#list);
        if (stride === site.size) this.#joinAdjacent();
      }
      if (accesses.count > 0 && !this.#guard.passes(accesses)) this.fail();
    }
  }

  #copyList(at: number, count: number, distance: number): void {
    const list = this.#list;
    list.set(this.#words.subarray(at + record.end, at + record.end + count));
    for (let lane = 0; distance !== 0 && lane < count; lane++)
      if (list[lane]) list[lane] = (list[lane] as number) + distance;
  }

  #makeList(at: number, count: number, first: number, stride: number): void {
    for (let lane = 0; lane < count; lane++) {
      const word = this.#words[
        at + record.inactive + ((lane >> 5) & 1)
      ] as number;
      this.#list[lane] = (word >> lane) & 1 ? 0 : first + lane * stride;
    }
  }

  /** Does without the list if its active lanes are consecutive, and so are their elements, as under `lc0 < n`. */
  #joinAdjacent(): void {
    const list = this.#list;
    const { count, site } = this.#accesses;
    let [first, end] = [0, count];
    while (first < end && list[first] === 0) first++;
    while (first < end && list[end - 1] === 0) end--;

    const start = list[first] as number;
    const { size } = site;
    for (let lane = first, next = start; lane < end; lane++, next += size)
      if (list[lane] !== next) return;
    this.#describe(
      first,
      end - first,
      start,
      start + (end - first) * site.size,
      undefined,
    );
  }

  #describe(
    lane: number,
    count: number,
    start: number,
    end: number,
    list: Uint32Array | undefined,
  ): void {
    const accesses = this.#accesses;
    accesses.lane = lane;
    accesses.count = count;
    accesses.start = start;
    accesses.end = end;
    accesses.list = list;
  }
}

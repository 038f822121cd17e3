/**
 * The host's side of a speculative launch (see execute/launch-guard.ts): it feeds the access log
 * to the guard, and rolls the launch back if that fails.
 */
import type {
  AccessSite,
  AccessSpan,
  LaunchGuard,
} from "../../execute/launch-guard.ts";
import type { Launch } from "../../state/launch.ts";
import { batch, log, record, savedPages } from "./layout.ts";

const wordBits = 32;

/** Unwinds translated code. */
class GuardFailure extends Error {}

export class Speculation {
  readonly undoLog: UndoLog;
  readonly #words: Uint32Array;
  readonly #sites: AccessSite[] = [];
  /** Reused for every record, as a scatter logs one for each lane. */
  readonly #span = {} as AccessSpan;
  #guard: LaunchGuard | undefined;

  constructor(buffer: ArrayBuffer) {
    this.undoLog = new UndoLog(buffer);
    this.#words = new Uint32Array(buffer, 0, log.end / 4);
  }

  /** Returns the number by which a record names the site. */
  addSite(site: AccessSite): number {
    return this.#sites.push(site) - 1;
  }

  /** Returns what `work` does, or undefined if the launch has been rolled back. */
  run(
    launch: Launch,
    guard: LaunchGuard,
    work: () => number,
  ): number | undefined {
    this.#guard = guard;
    this.#words[2 * batch.logEnd] = log.start;
    try {
      const instructions = this.#checked(work);
      guard.accept();
      return instructions;
    } catch (stop) {
      if (!(stop instanceof GuardFailure)) throw stop;

      this.undoLog.restore();
      for (const tile of launch.spaces.local.outputs) tile?.bytes.fill(0);
      return undefined;
    } finally {
      this.undoLog.forget();
    }
  }

  fail(): never {
    throw new GuardFailure();
  }

  /** Feeds the log to the guard, and empties it. */
  checkLog(): void {
    const words = this.#words;
    const end = (words[2 * batch.logEnd] as number) / 4;
    const span = this.#span;
    words[2 * batch.logEnd] = log.start;

    for (let at = log.start / 4; at < end; at += record.end) {
      span.site = this.#sites[words[at + record.site] as number] as AccessSite;
      span.group = words[at + record.group] as number;
      span.lane = words[at + record.lane] as number;
      span.count = words[at + record.count] as number;
      span.window = words[at + record.window] as number;
      span.start = words[at + record.start] as number;

      const low = (words[at + record.inactive] as number) | 0;
      const high = (words[at + record.inactive + 1] as number) | 0;
      if ((low | high) === 0) this.#submit(span);
      else this.#submitActive(span, low, high);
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

  /** Cuts the span of a whole group at its inactive lanes, whose bits are in `low` and `high`. */
  #submitActive(span: AccessSpan, low: number, high: number): void {
    const { site, count, start } = span;
    for (let first = 0; first < count; first += wordBits) {
      const lanes = -1 >>> Math.max(first + wordBits - count, 0);
      let active = ~(first === 0 ? low : high) & lanes;

      while (active !== 0) {
        // Adding the lowest bit clears the run of ones that starts there.
        const lowest = active & -active;
        const run = active & ~(active + lowest);
        const skipped = wordBits - 1 - Math.clz32(lowest);
        span.lane = first + skipped;
        span.count = wordBits - Math.clz32(run) - skipped;
        span.start = start + span.lane * site.size;
        this.#submit(span);
        active ^= run;
      }
    }
  }

  #submit(span: AccessSpan): void {
    if (!this.#guard?.passes(span)) this.fail();
  }
}

const pageBytes = 2 ** savedPages.bits;

/** A copy of each page from before its first store. */
class UndoLog {
  /** All of the WebAssembly memory. */
  readonly #bytes: Uint8Array;
  readonly #pages: number[] = [];
  /** In the order of `#pages`. The next launch uses them again. */
  readonly #copies: Uint8Array[] = [];

  constructor(buffer: ArrayBuffer) {
    this.#bytes = new Uint8Array(buffer);
  }

  /** Both ends are included. */
  save(first: number, last: number): void {
    const bytes = this.#bytes;
    for (let page = first; page <= last; page++) {
      if (bytes[savedPages.flags + page]) continue;
      bytes[savedPages.flags + page] = 1;

      const index = this.#pages.push(page) - 1;
      const start = page * pageBytes;
      this.#copies[index] ??= new Uint8Array(pageBytes);
      this.#copies[index].set(bytes.subarray(start, start + pageBytes));
    }
  }

  restore(): void {
    this.#pages.forEach((page, index) => {
      this.#bytes.set(this.#copies[index] as Uint8Array, page * pageBytes);
    });
  }

  forget(): void {
    for (const page of this.#pages) this.#bytes[savedPages.flags + page] = 0;
    this.#pages.length = 0;
  }
}

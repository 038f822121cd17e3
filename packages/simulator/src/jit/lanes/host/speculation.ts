/**
 * The host's side of a speculative launch (see execute/launch-guard.ts): it feeds the access log
 * to the guard, and rolls the launch back if that fails.
 */
import { alignUp } from "@linx/elf";
import type { AccessSpan, LaunchGuard } from "../../../execute/launch-guard.ts";
import type { Launch } from "../../../state/launch.ts";
import { log, record, savedPages, slot } from "../layout.ts";
import type { LoggedSite, LogReader } from "../translation.ts";

/** Unwinds translated code. */
class GuardFailure extends Error {}

export class Speculation implements LogReader {
  readonly #undoLog: UndoLog;
  readonly #words: Uint32Array;
  readonly #sites: LoggedSite[] = [];
  /** Reused for every record, as a scatter logs one for each lane. */
  readonly #span = {} as AccessSpan;
  #guard: LaunchGuard | undefined;

  constructor(buffer: ArrayBuffer) {
    this.#undoLog = new UndoLog(buffer);
    this.#words = new Uint32Array(buffer, 0, log.end / 4);
    this.#words[2 * slot.logEnd] = log.start;
  }

  addSite(site: LoggedSite): number {
    return this.#sites.push(site) - 1;
  }

  /** Returns what `work` does, or undefined if the launch has been rolled back. */
  run(
    launch: Launch,
    guard: LaunchGuard,
    work: () => number | undefined,
  ): number | undefined {
    this.#guard = guard;
    try {
      const instructions = this.#checked(work);
      guard.accept();
      return instructions;
    } catch (stop) {
      if (!(stop instanceof GuardFailure)) throw stop;

      this.#undoLog.restore();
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
    const end = (words[2 * slot.logEnd] as number) / 4;
    words[2 * slot.logEnd] = log.start;

    for (let at = log.start / 4; at < end; at += record.end) {
      const logged = this.#sites[
        words[at + record.site] as number
      ] as LoggedSite;
      const count = words[at + record.count] as number;
      this.#span.group = words[at + record.group] as number;
      this.#span.window = words[at + record.window] as number;
      for (const site of logged.sites) {
        this.#span.site = site;
        this.#submitRecord(at, count, logged.isListed);
      }
      if (logged.isListed) at += alignUp(count, 4);
    }
  }

  /** The log is checked even if `work` is stopped by a limit. */
  #checked(work: () => number | undefined): number | undefined {
    try {
      return work();
    } finally {
      this.checkLog();
    }
  }

  /** Cuts a record into spans of active lanes with adjacent elements. */
  #submitRecord(at: number, count: number, isListed: boolean): void {
    const words = this.#words;
    const { size } = this.#span.site;
    const start = words[at + record.start] as number;
    const stride = (words[at + record.stride] as number) | 0;
    const inactive = at + record.inactive;
    const isWhole = !isListed && !words[inactive] && !words[inactive + 1];
    if (isWhole && stride === size) {
      this.#submit(0, count, start);
      return;
    }

    // An inactive lane has the address zero.
    let [first, length, from] = [0, 0, 0];
    for (let lane = 0; lane < count; lane++) {
      const isActive =
        isWhole || !(((words[inactive + (lane >> 5)] as number) >> lane) & 1);
      const address = isListed
        ? (words[at + record.end + lane] as number)
        : Number(isActive) * ((start + lane * stride) >>> 0);
      if (length > 0 && address === from + length * size) {
        length++;
        continue;
      }
      if (length > 0) this.#submit(first, length, from);
      first = lane;
      from = address;
      length = address === 0 ? 0 : 1;
    }
    if (length > 0) this.#submit(first, length, from);
  }

  #submit(lane: number, count: number, start: number): void {
    const span = this.#span;
    span.lane = lane;
    span.count = count;
    span.start = start;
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

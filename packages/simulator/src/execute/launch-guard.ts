/**
 * How an observer that looks only for mistakes, such as the sanitizer, lets a launch run
 * in translated code.
 *
 * The JIT runs the launch speculatively, and shows the guard a log of its accesses. If the
 * guard fails, the launch is rolled back and interpreted, and the observer sees every event.
 * So a guard may fail for a sound launch, but must never pass one that would get a report.
 */
import type { AccessKind, AddressRange } from "../state/memory.ts";

export interface LaunchGuard {
  /** Takes the accesses in the order in which they were made. The object is reused for the next. */
  passes(accesses: Accesses): boolean;
  /**
   * Offsets in the WebAssembly memory, round the given accesses, within which it need not see those of
   * their site and window for the rest of the launch. An array that is only read is such a range.
   */
  quietRange(accesses: Accesses): AddressRange | undefined;
  /** The launch has run to its end, and will not be interpreted. */
  accept(): void;
}

export function bothGuards(a: LaunchGuard, b: LaunchGuard): LaunchGuard {
  return {
    passes: (accesses) => a.passes(accesses) && b.passes(accesses),
    quietRange: () => undefined,
    accept() {
      a.accept();
      b.accept();
    },
  };
}

/** A load or a store in a body. An atomic instruction has one of each. */
export interface AccessSite {
  /** The address of its instruction. */
  readonly instruction: number;
  readonly op: AccessKind;
  /** Of one element, in bytes. */
  readonly size: number;
  readonly isAtomic: boolean;
  readonly isPerLane: boolean;
}

/** Those of one site in `count` consecutive iterations. Offsets are in the WebAssembly memory. */
export interface Accesses {
  site: AccessSite;
  /** The first iteration. Those of coalesced groups go on into later groups. */
  group: number;
  lane: number;
  count: number;
  /** The tile's window in the local space, or zero for memory. */
  window: number;
  /** All of them lie between these. */
  start: number;
  end: number;
  /** The offset of each element, or zero for an inactive lane. */
  list: Uint32Array | undefined;
  /** Without a list, the first element is at `start`, and each is this far from the next: from its size to `widestStride`. */
  stride: number;
}

/** Elements that lie farther apart are listed, since a page has too few of them to be worth an interval. */
export const widestStride = 256;

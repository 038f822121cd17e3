/**
 * How an observer that looks only for mistakes, such as the sanitizer, lets a launch run
 * in translated code.
 *
 * The JIT runs the launch speculatively, and shows the guard a log of its accesses. If the
 * guard fails, the launch is rolled back and interpreted, and the observer sees every event.
 * So a guard may fail for a sound launch, but must never pass one that would get a report.
 */
import type { AccessKind } from "../state/memory.ts";

export interface LaunchGuard {
  /** Takes the spans in the order in which they were made. The object is reused for the next. */
  passes(span: AccessSpan): boolean;
  /** The launch has run to its end, and will not be interpreted. */
  accept(): void;
}

export function bothGuards(a: LaunchGuard, b: LaunchGuard): LaunchGuard {
  return {
    passes: (span) => a.passes(span) && b.passes(span),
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

/** `count` adjacent elements, accessed by `count` consecutive iterations. */
export interface AccessSpan {
  site: AccessSite;
  /** The first iteration. A span of coalesced groups goes on into later groups. */
  group: number;
  lane: number;
  count: number;
  /** The tile's window in the local space, or zero for memory. */
  window: number;
  /** The offset of the first element in the WebAssembly memory. */
  start: number;
}

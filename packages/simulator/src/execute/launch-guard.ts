/**
 * How an observer that looks only for mistakes, such as the sanitizer, lets a launch run
 * in translated code. It has two ways, and neither may pass a launch that would get a report.
 *
 * - With a proof, the launch runs as if nothing observed it.
 * - With a guard, the JIT runs it speculatively, and shows the guard a log of its accesses. If the
 *   guard fails, the launch is rolled back and interpreted, and the observer sees every event.
 */
import type { AccessKind, AddressRange } from "../state/memory.ts";
import type { Tile } from "../state/tile-file.ts";

/** It covers each launch of its block that meets all the conditions, and whose tiles it admits. */
export interface Proof {
  readonly conditions: readonly Condition[];
  /** They stay within memory if the conditions that name none of them hold. */
  readonly scans: readonly Scan[];
  /** The tiles are by formal. If it returns true, it takes the launch to have written its outputs. */
  admits(
    inputs: readonly Tile[],
    outputs: readonly (Tile | undefined)[],
  ): boolean;
  /**
   * Present if it must hear of each later launch that meets the conditions, before that runs. It may
   * then decline it. A second call for one launch does no harm.
   */
  readonly announce?: (launch: OperandValues) => boolean;
}

export type OperandValues = (operand: LaunchOperand) => bigint;

/** Modulo 2⁶⁴. */
export interface Sum {
  readonly terms: readonly { operand: LaunchOperand; coefficient: bigint }[];
  readonly constant: bigint;
}

/** An RI, an LB, or a result of a scan. */
export interface LaunchOperand {
  readonly file: "input" | "bound" | "greatest" | "repeats";
  readonly index: number;
}

/** The sum lies from zero to `limit`. */
export interface Condition extends Sum {
  readonly limit: bigint;
}

/**
 * Looks at unsigned elements in memory, from the address `first` to `last`. It gives the `greatest`,
 * and in `repeats` a zero if they are all different and below `distinctLimit`.
 */
export interface Scan {
  readonly first: Sum;
  readonly last: Sum;
  readonly stride: number;
  readonly size: number;
}

export const distinctLimit = 2 ** 23;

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
  /** It has been rolled back. */
  reject(): void;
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

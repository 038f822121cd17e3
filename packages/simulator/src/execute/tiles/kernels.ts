/**
 * Nearly every tile operation comes down to two loops, which are all that an
 * engine supplies. A copy, a change of layout, a conversion, a broadcast and a
 * reduction are each one `map` over suitable views.
 */
import type { Expression, Shape } from "@linx/isa";
import type { Bases, View } from "./views.ts";

/** An element-wise loop, in row-major order. Each element of `target` is stored before the next is computed. */
export interface Mapping {
  readonly shape: Shape;
  /** In it, `element(n)` reads the n-th source, zero-extended. */
  readonly meaning: Expression;
  readonly sources: readonly View[];
  /** The offset in the WebAssembly memory of its 64-bit scalar operand. */
  readonly scalar?: number;
  readonly target: View;
}

/**
 * Adds `left[i][k] * right[k][j]` to `sums[i][j]` by ascending k. All three have
 * 32-bit elements, and these are their bases, as in a view. `left` is
 * dense, and the others lie in panels, as `panelView` says.
 * Floats round each product and each sum, and a NaN comes out canonical.
 */
export interface Multiplication {
  readonly isFloat: boolean;
  readonly m: number;
  /** Rounded up to whole panels. */
  readonly n: number;
  readonly k: number;
  readonly left: number;
  readonly right: number;
  readonly sums: number;
  /** The rows of a panel of sums, of which the first m are used. */
  readonly height: number;
}

/** Work that is ready to run, and lacks only the places of its operands. */
export type Routine = (bases: Bases) => void;

export interface TileKernels {
  map(mapping: Mapping): Routine;
  multiply(multiplication: Multiplication): Routine;
}

/** Stands in for loads and the other leaves of an expression that no tile operation has. */
export function notOfElements(): never {
  throw new Error(
    "the meaning of a tile operation reads elements and a scalar",
  );
}

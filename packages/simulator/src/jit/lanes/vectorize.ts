/**
 * Turns an instruction of a body into a SIMD graph, if SIMD has all that it needs. In `v.add
 * vt#1.uw, ri0.uw, ->vt.w`, ri0 is uniform, so it is splatted once, and added to the graph of
 * vt#1.
 */
import type { BodyStep } from "@linx/blocks";
import {
  type Expression,
  type Load,
  memoize,
  type Store,
  type Write,
} from "@linx/isa";
import { apply, leaf, simd, words } from "../simd/graph.ts";
import {
  constantLanes,
  fromLow,
  type Lanes,
  truthOf,
} from "../simd/integers.ts";
import { operationLanes, splatLanes } from "../simd/operations.ts";
import { unpack } from "../simd/packing.ts";
import { op, types } from "../wasm.ts";
import { deferLoad, type Fallback, storeLanes } from "./contiguous.ts";
import type { BodyContext } from "./scalarize.ts";
import { isContiguous, isUniform, strideOf } from "./strides.ts";

/** Returns false, and has written nothing, if the instruction must go lane by lane. */
export function vectorize(
  context: BodyContext,
  step: BodyStep,
  fallback: Fallback,
): boolean {
  const [effect, ...others] = step.effects;
  if (others.length > 0 || (effect?.op !== "write" && effect?.op !== "store"))
    return false;
  return new Vectorizer(context, step, fallback).vectorize(effect);
}

class Vectorizer {
  readonly #context: BodyContext;
  readonly #step: BodyStep;
  readonly #fallback: Fallback;

  /** Scalar code that the graph relies on, to be written only if all of it can be built. */
  readonly #prelude: (() => void)[] = [];
  #isMasked = true;

  constructor(context: BodyContext, step: BodyStep, fallback: Fallback) {
    this.#context = context;
    this.#step = step;
    this.#fallback = fallback;
  }

  vectorize(effect: Write | Store): boolean {
    const { group, vectors } = this.#context;
    if (effect.op === "store" && !isContiguous(effect, group)) return false;

    this.#isMasked = effect.op === "store" || !effect.unmasked;
    const value = this.#lanes(effect.value);
    if (!value) return false;

    for (const write of this.#prelude) write();
    vectors.release(this.#step.sources);
    if (effect.op === "store")
      storeLanes(this.#context, effect, value, this.#fallback);
    else if (effect.to.file === "vector")
      vectors.pushGraph(effect.to.hand, effect.to.bits, value, this.#isMasked);
    else this.#setMask(value);
    return true;
  }

  readonly #lanes = memoize((node: Expression): Lanes | undefined =>
    isUniform(node, this.#context.group)
      ? this.#uniform(node)
      : this.#varying(node),
  );

  /**
   * It is computed at the instruction, since the scalar may have changed by the time that the
   * graph is written.
   */
  #uniform(node: Expression): Lanes {
    if (node.op === "constant") return constantLanes(node.value);

    const { code, scalarizer } = this.#context;
    const scalar = code.local(types.i64);
    this.#prelude.push(() =>
      code.get(scalarizer.values.local(node)).set(scalar),
    );

    return splatLanes(node, scalar, (splat) => {
      const local = code.local(types.v128);
      this.#prelude.push(
        () => splat.write(code),
        () => code.set(local),
      );
      return leaf(() => code.get(local));
    });
  }

  #varying(node: Expression): Lanes | undefined {
    const { group, vectors } = this.#context;
    if (node.op === "load") return this.#load(node);
    if (node.op !== "read") return operationLanes(node, this.#lanes);

    const { source } = node;
    if (source.file === "vector")
      return vectors.lanesOf(source, !this.#isMasked);
    if (strideOf(node, group) !== 1n) return undefined;

    // lc0 or the lane's number: the value in the first lane of the chunk, plus 0, 1, 2 and 3.
    const first = leaf((code) => {
      group.read(source).emit(op.wrap);
      code.i32(group.ahead).emit(op.add32).simd(simd.i32.splat);
    });
    const counts = apply(simd.i32.add, first, words(0, 1, 2, 3));
    return fromLow(counts, { bits: 16, signed: false });
  }

  #load(node: Load): Lanes | undefined {
    const { code, group, vectors } = this.#context;
    if (!isContiguous(node, group)) return undefined;

    const start = code.local(types.i32);
    this.#prelude.push(() =>
      deferLoad(this.#context, node, start, this.#fallback),
    );
    return unpack(vectors.packedAt(start, node.size), node.signed);
  }

  #setMask(value: Lanes): void {
    const { code, group, vectors, scalarizer } = this.#context;
    const bits = scalarizer.values.temporary();
    code.i64(0).set(bits);

    vectors.flush((graphs) => {
      code.get(graphs.compute(truthOf(value))).simd(simd.i32.bitmask);
      code.emit(op.extendU).getWide(group.lane).emit(op.shl);
      code.get(bits).emit(op.or).set(bits);
      return undefined;
    });
    code.get(bits).get(group.mask).emit(op.and);
    code.get(group.everyLane).emit(op.and).set(group.mask);
  }
}

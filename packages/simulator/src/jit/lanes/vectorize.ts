/** Turns an instruction into a SIMD graph, if SIMD has all that it needs. */
import type { BodyStep } from "@linx/blocks";
import type { Expression, Load, Store, Write } from "@linx/isa";
import { convertLanes, floatLanes } from "../simd/floats.ts";
import { apply, leaf, simd, words } from "../simd/graph.ts";
import {
  binaryLanes,
  constantLanes,
  extendLanes,
  fromLow,
  type Lanes,
  selectLanes,
  truthOf,
} from "../simd/integers.ts";
import { unpack } from "../simd/packing.ts";
import { op, types } from "../wasm.ts";
import type { BodyContext } from "./context.ts";
import { borrowLanes, type Fallback, storeLanes } from "./contiguous.ts";
import { isContiguous, isUniform, strideOf } from "./strides.ts";

/** Gives false, and has written nothing, if the instruction must go lane by lane. */
export function fuse(
  context: BodyContext,
  step: BodyStep,
  fallback: Fallback,
): boolean {
  const [effect, ...others] = step.effects;
  if (others.length > 0 || (effect?.op !== "write" && effect?.op !== "store"))
    return false;
  return new Fusion(context, step, fallback).fuse(effect);
}

class Fusion {
  readonly #context: BodyContext;
  readonly #step: BodyStep;
  readonly #fallback: Fallback;
  readonly #known = new Map<Expression, Lanes | undefined>();
  /** Scalar code that the graph relies on, to be written only if all of it can be built. */
  readonly #prelude: (() => void)[] = [];
  #isMasked = true;

  constructor(context: BodyContext, step: BodyStep, fallback: Fallback) {
    this.#context = context;
    this.#step = step;
    this.#fallback = fallback;
  }

  fuse(effect: Write | Store): boolean {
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

  #lanes(node: Expression): Lanes | undefined {
    if (!this.#known.has(node))
      this.#known.set(
        node,
        isUniform(node, this.#context.group)
          ? this.#uniform(node)
          : this.#varying(node),
      );
    return this.#known.get(node);
  }

  /** Computed where the instruction stands, since a scalar may change before the graph is written. */
  #uniform(node: Expression): Lanes {
    if (node.op === "constant") return constantLanes(node.value);

    const { code, byLane } = this.#context;
    const scalar = code.local(types.i64);
    const splat = (opcode: number, ...conversion: number[]): Lanes["low"] => {
      const local = code.local(types.v128);
      this.#prelude.push(() =>
        code
          .get(scalar)
          .emit(...conversion)
          .simd(opcode)
          .set(local),
      );
      return leaf(() => code.get(local));
    };
    this.#prelude.push(() => code.get(byLane.values.local(node)).set(scalar));

    const low = splat(simd.i32.splat, op.wrap);
    const half = splat(simd.i64.splat);
    const fits = node.op === "extend" ? fromLow(low, node) : {};
    return {
      ...fits,
      low,
      wide: [half, half],
      uniform: () => code.get(scalar).emit(op.wrap),
    };
  }

  #varying(node: Expression): Lanes | undefined {
    const using = (
      operands: readonly Expression[],
      make: (...lanes: Lanes[]) => Lanes | undefined,
    ): Lanes | undefined => {
      const lanes = operands.map((operand) => this.#lanes(operand));
      return lanes.every((value) => value !== undefined)
        ? make(...lanes)
        : undefined;
    };

    switch (node.op) {
      case "read":
        return node.source.file === "vector"
          ? this.#context.vectors.lanesOf(node.source, !this.#isMasked)
          : this.#count(node);
      case "extend":
        return using([node.value], (value) => extendLanes(value, node));
      case "binary":
        return using([node.left, node.right], (left, right) =>
          binaryLanes(node.operator, left, right),
        );
      case "select":
        return using(
          [node.condition, node.ifTrue, node.ifFalse],
          (test, a, b) => selectLanes(truthOf(test), a, b),
        );
      case "float":
        return using(node.operands, (...operands) =>
          floatLanes(node, operands),
        );
      case "convert":
        return using([node.value], (value) => convertLanes(node, value));
      case "load":
        return this.#load(node);
      default:
        return undefined;
    }
  }

  /** lc0 and the lane's number, which rise by one from lane to lane. */
  #count(node: Expression): Lanes | undefined {
    const { group } = this.#context;
    if (
      node.op !== "read" ||
      node.source.file === "vector" ||
      strideOf(node, group) !== 1n
    )
      return undefined;

    const { source } = node;
    const first = leaf(() =>
      group
        .read(source)
        .emit(op.wrap)
        .i32(group.ahead)
        .emit(op.add32)
        .simd(simd.i32.splat),
    );
    return fromLow(apply(simd.i32.add, first, words(0, 1, 2, 3)), {
      bits: 16,
      signed: false,
    });
  }

  #load(node: Load): Lanes | undefined {
    const { code, group, vectors } = this.#context;
    if (!isContiguous(node, group)) return undefined;

    const start = code.local(types.i32);
    this.#prelude.push(() =>
      borrowLanes(this.#context, node, start, this.#fallback),
    );
    return unpack(vectors.packedAt(start, node.size), node.signed);
  }

  #setMask(value: Lanes): void {
    const { code, group, vectors, byLane } = this.#context;
    const bits = byLane.values.temporary();
    code.i64(0).set(bits);

    vectors.flush((graphs) => {
      code
        .get(graphs.compute(truthOf(value)))
        .simd(simd.i32.bitmask)
        .emit(op.extendU);
      code
        .get(group.lane)
        .emit(op.extendU, op.shl)
        .get(bits)
        .emit(op.or)
        .set(bits);
      return undefined;
    });
    code
      .get(bits)
      .get(group.mask)
      .emit(op.and)
      .get(group.everyLane)
      .emit(op.and)
      .set(group.mask);
  }
}

/** Turns an instruction into a SIMD graph, if SIMD has all that it needs. */
import type { BodyStep } from "@linx/blocks";
import {
  type Expression,
  type Load,
  nodesOf,
  type Store,
  type Write,
} from "@linx/isa";
import {
  type FunctionWriter,
  loadOpcode,
  op,
  storeOpcode,
  types,
} from "../wasm.ts";
import type { ByLane } from "./by-lane.ts";
import { convertLanes, floatLanes } from "./floats.ts";
import type { GroupLocals } from "./group.ts";
import {
  binaryLanes,
  constantLanes,
  extendLanes,
  fromLow,
  type Lanes,
  selectLanes,
  truthOf,
} from "./integers.ts";
import { pack, unpack } from "./packing.ts";
import { apply, chunk, leaf, simd, words } from "./simd.ts";
import type { Vectors } from "./vectors.ts";

export interface FusingContext {
  readonly code: FunctionWriter;
  readonly group: GroupLocals;
  readonly vectors: Vectors;
  readonly byLane: ByLane;
}

/** Gives false, and has written nothing, if the instruction must go lane by lane. */
export function fuse(
  context: FusingContext,
  step: BodyStep,
  stage: number,
): boolean {
  const [effect, ...others] = step.effects;
  if (others.length > 0 || (effect?.op !== "write" && effect?.op !== "store"))
    return false;
  return new Fusion(context, step, stage).fuse(effect);
}

class Fusion {
  readonly #context: FusingContext;
  readonly #step: BodyStep;
  readonly #stage: number;
  readonly #known = new Map<Expression, Lanes | undefined>();
  /** Scalar code that the graph relies on, to be written only if all of it can be built. */
  readonly #prelude: (() => void)[] = [];
  #isMasked = true;

  constructor(context: FusingContext, step: BodyStep, stage: number) {
    this.#context = context;
    this.#step = step;
    this.#stage = stage;
  }

  fuse(effect: Write | Store): boolean {
    const { vectors } = this.#context;
    if (effect.op === "store" && !this.#isContiguous(effect)) return false;

    this.#isMasked = effect.op === "store" || !effect.unmasked;
    const value = this.#lanes(effect.value);
    if (!value) return false;

    for (const write of this.#prelude) write();
    vectors.release(this.#step.sources);
    if (effect.op === "store") this.#store(effect, value);
    else if (effect.to.file === "vector")
      vectors.pushGraph(effect.to.hand, effect.to.bits, value, this.#isMasked);
    else this.#setMask(value);
    return true;
  }

  #lanes(node: Expression): Lanes | undefined {
    if (!this.#known.has(node))
      this.#known.set(
        node,
        this.#isUniform(node) ? this.#uniform(node) : this.#varying(node),
      );
    return this.#known.get(node);
  }

  /** An access is never uniform, as only active lanes may make it. */
  #isUniform(node: Expression): boolean {
    return nodesOf([{ op: "perform", value: node }]).every((part) =>
      part.op === "read"
        ? !this.#context.group.varies(part.source)
        : !["load", "aligned", "fromLane"].includes(part.op),
    );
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
        return this.#isContiguous(node) ? this.#load(node) : undefined;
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
      this.#strideOf(node) !== 1n
    )
      return undefined;

    const { source } = node;
    const first = leaf(() =>
      group.read(source).emit(op.wrap).simd(simd.i32.splat),
    );
    return fromLow(apply(simd.i32.add, first, words(0, 1, 2, 3)), {
      bits: 16,
      signed: false,
    });
  }

  #isContiguous({ address, size }: Load | Store): boolean {
    return this.#strideOf(address) === BigInt(size);
  }

  /** By how much a value rises from one lane to the next, if by the same each time. */
  #strideOf(node: Expression): bigint | undefined {
    if (this.#isUniform(node)) return 0n;
    if (node.op === "read") {
      const { file } = node.source;
      return file === "laneNumber" ||
        (file === "counter" && !this.#context.group.isFlat)
        ? 1n
        : undefined;
    }
    // A counter has 16 bits, and no sign.
    if (node.op === "extend") {
      const keepsCounter =
        node.value.op === "read" && node.bits >= (node.signed ? 32 : 16);
      return keepsCounter ? this.#strideOf(node.value) : undefined;
    }
    if (node.op !== "binary") return undefined;

    const [left, right] = [
      this.#strideOf(node.left),
      this.#strideOf(node.right),
    ];
    if (left === undefined || right === undefined) return undefined;
    if (node.operator === "add") return left + right;
    return node.operator === "shl" && node.right.op === "constant"
      ? left << (node.right.value & 63n)
      : undefined;
  }

  /** One check for the whole group. Leaves on the stack where its elements lie, or zero. */
  #locate({ op: access, space, address, size }: Load | Store): FunctionWriter {
    const { code, group, byLane } = this.#context;
    const length = byLane.values.temporary();
    code.get(group.size).emit(op.extendU).i64(size).emit(op.mul).set(length);
    return byLane.accesses.locate(
      space,
      access,
      byLane.values.local(address),
      length,
    );
  }

  /** The graph reads guest memory in place. If that check fails, the active lanes are staged one by one. */
  #load(node: Load): Lanes {
    const { code, group, vectors, byLane } = this.#context;
    const { size, signed } = node;
    const start = code.local(types.i32);

    this.#prelude.push(() => {
      this.#locate(node).tee(start).emit(op.eqz32);
      code.when(() => {
        byLane.forActiveLanes(() => {
          const value = byLane.values.local(node);
          group
            .laneOffset(size)
            .get(value)
            .access(storeOpcode(size), this.#stage);
        });
        code.i32(this.#stage).set(start);
      });
      vectors.borrowed.push({ start, size });
    });
    return unpack(vectors.packedAt(start, size), signed);
  }

  /**
   * The loop stores straight to guest memory when every lane of whole chunks is
   * active, and no store can reach what a later chunk has yet to load. Otherwise
   * it stores to the stage, and the active lanes go on from there one by one.
   */
  #store(effect: Store, value: Lanes): void {
    const { code, group, vectors, byLane } = this.#context;
    const { size } = effect;
    const start = code.local(types.i32);

    this.#locate(effect).set(start);
    this.#canStoreInPlace(start, size)
      .emit(op.eqz32)
      .when(() => code.i32(this.#stage).set(start));
    vectors.flush((graphs) =>
      pack(code, graphs, value, vectors.packedAt(start, size)),
    );

    code.get(start).i32(this.#stage).emit(op.eq32);
    code.when(() =>
      byLane.forActiveLanes(() => {
        const element = byLane.values.temporary();
        group
          .laneOffset(size)
          .access(loadOpcode(size, false), this.#stage)
          .set(element);
        byLane.accesses.store(
          effect,
          byLane.values.local(effect.address),
          element,
        );
      }),
    );
  }

  /** Leaves the answer on the stack. */
  #canStoreInPlace(start: number, size: number): FunctionWriter {
    const { code, group, vectors } = this.#context;
    const endsBefore = (
      first: number,
      bytes: number,
      second: number,
    ): FunctionWriter =>
      code
        .get(group.size)
        .i32(bytes)
        .emit(op.mul32)
        .get(first)
        .emit(op.add32)
        .get(second)
        .emit(op.leU32);

    code.get(start).emit(op.eqz32, op.eqz32);
    code
      .get(group.mask)
      .get(group.everyLane)
      .emit(op.and)
      .get(group.everyLane)
      .emit(op.eq, op.and32);
    code
      .get(group.size)
      .i32(chunk - 1)
      .emit(op.and32, op.eqz32, op.and32);
    for (const source of vectors.borrowed) {
      endsBefore(source.start, source.size, start);
      endsBefore(start, size, source.start).emit(op.or32);
      if (source.size === size)
        code.get(source.start).get(start).emit(op.eq32, op.or32);
      code.emit(op.and32);
    }
    return code;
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

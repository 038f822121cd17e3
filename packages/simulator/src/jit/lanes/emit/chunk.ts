/**
 * The varying values of one loop, as graphs of SIMD operations on a chunk of lanes. What SIMD
 * lacks is computed lane by lane, without leaving the loop.
 */
import { getOrInsert } from "@linx/diagnostics";
import type { Extend } from "@linx/isa";
import type { Emitter } from "../../ir/emit.ts";
import { operandsOf, type Value, Variable } from "../../ir/values.ts";
import {
  apply,
  both,
  chunk,
  type GraphWriter,
  leaf,
  simd,
  type Vector,
  words,
} from "../../simd/graph.ts";
import {
  constantLanes,
  fromLow,
  fromTruth,
  fromWide,
  type Lanes,
  tableLanes,
  valuesOf,
  within,
} from "../../simd/integers.ts";
import { operationLanes, splatLanes } from "../../simd/operations.ts";
import { type Packed, unpack } from "../../simd/packing.ts";
import { type FunctionWriter, op, types } from "../../wasm.ts";
import type { Groups } from "../build/groups.ts";
import type { LaneConstants } from "../build/lane-constants.ts";
import { wordOfPredicate } from "../build/masks.ts";
import { area } from "../layout.ts";
import { formatOf, laneBytes } from "../statements.ts";

export interface LoopContext {
  readonly code: FunctionWriter;
  readonly emitter: Emitter;
  readonly graphs: GraphWriter;
  readonly groups: Groups;
  readonly constants: LaneConstants;
  readonly buffers: ReadonlyMap<Variable, number>;
  /** An i32 local: the first lane of the loop's pass. */
  readonly lane: number;
}

/** Writes code. */
export type Action = () => void;

/** What a statement writes for each of a loop's chunks, and after the loop. */
export interface Plan {
  readonly each: readonly Action[];
  readonly after?: Action;
}

const { v128, i32, i64 } = simd;

/** The graphs are built before the loop is written, so what is uniform is computed outside it. */
export class Chunk {
  /** In an unrolled loop: by how many lanes the code that is being written is ahead of `lane`. */
  ahead: number;
  readonly context: LoopContext;
  readonly #isFixed: boolean;
  readonly #lanes = new Map<Value, Lanes>();

  /** With `first`, it stands for the one chunk that starts at that lane, and so knows the numbers of its lanes. */
  constructor(context: LoopContext, first?: number) {
    this.context = context;
    this.ahead = first ?? 0;
    this.#isFixed = first !== undefined;
  }

  set(value: Value, lanes: Lanes): void {
    this.#lanes.set(value, this.#withKnownBits(value, lanes));
  }

  readonly lanesOf = (value: Value): Lanes =>
    getOrInsert(this.#lanes, value, () =>
      this.#withKnownBits(value, this.#compute(value)),
    );

  /** Elements from `offset` on, or from that far after the i64 local `pointer`. */
  array(size: number, offset: number, pointer?: number, stride = size): Packed {
    const { lane } = this.context;
    const current = (): number => offset + this.ahead * stride;
    return {
      size,
      address(code) {
        code.get(lane).i32(stride).emit(op.mul32);
        if (pointer !== undefined) code.getLow(pointer).emit(op.add32);
      },
      get offset() {
        return current();
      },
    };
  }

  /** Leaves one lane on the stack, as an i64. */
  extract(lanes: Lanes, at: number): FunctionWriter {
    const { code, graphs } = this.context;
    const [least, greatest] = valuesOf(lanes);
    if (least >= 0n && greatest < 2n ** 32n)
      return this.extractLow(lanes, at).emit(op.extendU);
    const half = graphs.compute(lanes.wide[at >> 1] as Vector);
    return code
      .get(half)
      .simd(i64.extract)
      .emit(at & 1);
  }

  /** The same, for its low word as an i32. It is quicker to extract two at once. */
  extractLow({ low }: Lanes, at: number): FunctionWriter {
    const { code, graphs } = this.context;
    code
      .get(graphs.compute(low))
      .simd(i64.extract)
      .emit(at >> 1);
    if (at & 1) code.i64(32).emit(op.shrU);
    return code.emit(op.wrap);
  }

  /** Lanes of up to `bits`, each of which `push` leaves on the stack as an i64. */
  assemble(bits: number, push: (at: number) => void): Lanes {
    const vector = (
      first: number,
      shape: typeof i32 | typeof i64,
      count: number,
    ): Vector =>
      leaf((code) => {
        for (let at = 0; at < count; at++) {
          push(first + at);
          if (shape === i32) code.emit(op.wrap);
          if (at === 0) code.simd(shape.splat);
          else code.simd(shape.replace).emit(at);
        }
      });
    return bits > 32
      ? fromWide(both((half) => vector(2 * half, i64, 2)))
      : fromLow(vector(0, i32, chunk), { bits, signed: false });
  }

  /** Returns what writes `value` for one lane, as scalar code. `leaves` are its varying parts. */
  scalarized(value: Value, leaves: readonly Value[]): (at: number) => void {
    const { emitter, groups } = this.context;
    const varying = [...new Set(leaves)].filter((leaf) =>
      groups.values.isVarying(leaf),
    );
    const operands = varying.map(this.lanesOf);
    return (at) =>
      emitter.inScope(() => {
        operands.forEach((lanes, index) => {
          this.extract(lanes, at);
          emitter.define(varying[index] as Value);
        });
        emitter.push(value);
      });
  }

  #compute(value: Value): Lanes {
    const { emitter, groups, constants, buffers } = this.context;
    const { values, lane } = groups;
    if (value.op === "constant") return constantLanes(value.value);
    if (!values.isVarying(value))
      return splatLanes(value, emitter.local(value));
    const table = this.#isFixed && constants.of(value);
    if (table) return tableLanes(table.slice(this.ahead, this.ahead + chunk));
    if (value === lane) return unpack(this.array(4, area.laneNumbers), false);
    // lc0 is cut to its width only to say how many bits it has.
    if (value === groups.lc0) return this.lanesOf((value as Extend).value);
    if (value instanceof Variable) {
      const kept = unpack(
        this.array(laneBytes(value.bits), buffers.get(value) as number),
        false,
      );
      return formatOf(value) === "truth" ? fromTruth(kept.low) : kept;
    }

    const word = wordOfPredicate(value, lane);
    if (word && !values.isVarying(word))
      return this.#bitsOf(emitter.local(word));

    let failures: Vector | undefined;
    const lanes = operationLanes(value, this.lanesOf, (given) => {
      failures = given;
    });
    if (lanes && !failures) return lanes;

    const operands = operandsOf(value);
    const exact = this.assemble(
      values.bitsOf(value),
      this.scalarized(value, operands),
    );
    if (!lanes || !failures) return exact;

    // Only doubles have a guard in a body. What the scalar code reads is computed ahead of the branch.
    const read = operands
      .map(this.lanesOf)
      .flatMap(({ low, wide }) => [low, ...wide]);
    return fromWide(
      both((half) =>
        this.#unless(
          failures as Vector,
          lanes.wide[half],
          exact.wide[half],
          read,
        ),
      ),
    );
  }

  /** `usual`, or if `failures` is not zero the leaf `rare`, which needs the vectors `read`. */
  #unless(
    failures: Vector,
    usual: Vector,
    rare: Vector,
    read: readonly Vector[],
  ): Vector {
    const { graphs } = this.context;
    return leaf((code) => {
      for (const vector of [usual, ...read]) graphs.compute(vector);
      code.get(graphs.compute(failures)).simd(v128.anyTrue);
      code.either(
        types.v128,
        () => rare.write(code),
        () => code.get(graphs.compute(usual)),
      );
    });
  }

  /** The predicate of the mask in a local. */
  #bitsOf(word: number): Lanes {
    const shifted = leaf((code) => {
      code.get(word).getWide(this.context.lane).emit(op.shrU);
      if (this.ahead >= 32) code.i64(32).emit(op.shrU);
      code.emit(op.wrap);
      code.simd(i32.splat);
    });
    const bits = leaf((code) => {
      const first = 1 << (this.ahead % 32);
      words(first, 2 * first, 4 * first, 8 * first).write(code);
    });
    return fromTruth(apply(i32.eq, apply(v128.and, shifted, bits), bits));
  }

  /** The IR has dropped the extensions that its known bits make needless, so the SIMD builder must know those too. */
  #withKnownBits(value: Value, lanes: Lanes): Lanes {
    const bits = this.context.groups.values.bitsOf(value);
    const [least, greatest] = valuesOf(lanes);
    const limit = (1n << BigInt(bits)) - 1n;
    if (bits === 64 || (least >= 0n && greatest <= limit)) return lanes;
    return { ...lanes, ...within(lanes, [0n, limit]) };
  }
}

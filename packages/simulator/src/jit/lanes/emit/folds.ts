/** Emits the statements that carry a value from each chunk of a loop to the next. */
import { builders, type Float, type IntegerType, maxLanes } from "@linx/isa";
import type { Value, Variable } from "../../ir/values.ts";
import { floatLanes } from "../../simd/arithmetic.ts";
import { decode, encode } from "../../simd/encodings.ts";
import { Floats } from "../../simd/floats.ts";
import {
  apply,
  both,
  chunk,
  leaf,
  select,
  shuffle,
  simd,
  type Vector,
  words,
} from "../../simd/graph.ts";
import {
  constantLanes,
  fits,
  fromLow,
  fromWide,
  int32,
  type Lanes,
  ringLanes,
  truthOf,
  uint32,
} from "../../simd/integers.ts";
import { op, types } from "../../wasm.ts";
import type { Ballot, Fold, Previous } from "../statements.ts";
import type { Chunk, LoopContext, Plan } from "./chunk.ts";

const { and, neg } = builders;

export function planBallot(
  { inputs, outputs }: Ballot,
  chunks: readonly Chunk[],
  { code, emitter, graphs, groups }: LoopContext,
): Plan {
  const { values, size } = groups;
  const unused = emitter.local(values.of(and(neg(size), maxLanes - chunk)));
  code.i64(0);
  const mask = emitter.define(outputs[0] as Variable);

  // Each chunk's bits come in at the top.
  const each = chunks.map(({ lanesOf }) => {
    const truth = truthOf(lanesOf(inputs[0] as Value));
    return () => {
      code.get(graphs.compute(truth)).simd(simd.i32.bitmask).emit(op.extendU);
      code.i64(maxLanes - chunk).emit(op.shl);
      code.get(mask).i64(chunk).emit(op.shrU, op.or).set(mask);
    };
  });
  return {
    each,
    after: () => code.get(mask).get(unused).emit(op.shrU).set(mask),
  };
}

export function planPrevious(
  { inputs, outputs, hasGaps }: Previous,
  chunks: readonly Chunk[],
  { code, graphs }: LoopContext,
): Plan {
  const zero = words(0);
  const orElse = (word: Vector, other: Vector): Vector =>
    select(apply(simd.i32.eq, word, zero), other, word);
  const local = code.local(types.v128);
  graphs.reset();
  code.get(graphs.compute(zero)).set(local);

  const each = chunks.map((own) => {
    const carried = leaf(() => code.get(local));
    let latest = own.lanesOf(inputs[0] as Value).low;
    if (hasGaps) {
      // A prefix scan: zeros are filled from one lane below, then from two, then from the last chunk.
      latest = orElse(latest, shuffle(4, [0, 0, 1, 2], latest));
      latest = orElse(latest, shuffle(4, [0, 1, 0, 1], latest));
      latest = orElse(latest, shuffle(4, [3, 3, 3, 3], carried));
    }
    const previous = shuffle(4, [3, 4, 5, 6], carried, latest);
    own.set(outputs[0] as Variable, fromLow(previous, uint32));
    return () => {
      graphs.compute(previous);
      code.get(graphs.compute(latest)).set(local);
    };
  });
  return { each };
}

export function planFold(
  fold: Fold,
  chunks: readonly Chunk[],
  context: LoopContext,
): Plan {
  return (fold.isOrdered ? orderedSum : unorderedFold)(fold, chunks, context);
}

function unorderedFold(
  fold: Fold,
  chunks: readonly Chunk[],
  { code, emitter, graphs, groups }: LoopContext,
): Plan {
  const { accumulator, initial, update, outputs } = fold;
  const [first] = chunks as [Chunk];
  const type = wordTypeOf(fold, chunks, groups.longest);
  const locals = both(() => code.local(types.v128));
  const current = (): Lanes => {
    const parts = both((half) => leaf(() => code.get(locals[half])));
    return type ? fromLow(parts[0], type) : fromWide(parts);
  };
  const assign = ({ low, wide }: Lanes): void => {
    const computed = (type ? [low] : wide).map((part) => graphs.compute(part));
    computed.forEach((local, half) => {
      code.get(local).set(locals[half] as number);
    });
  };

  graphs.reset();
  assign(first.lanesOf(initial));
  const each = chunks.map((each) => {
    each.set(accumulator, current());
    const next = each.lanesOf(update);
    return () => assign(next);
  });
  const after = (): void => {
    const parts = current();
    outputs.forEach((output, at) => {
      first.extract(parts, at);
      emitter.define(output);
    });
  };
  return { each, after };
}

/** A type of 32 bits that holds every value of the accumulator, if there is one. A sum may reach `longest` times its term. */
function wordTypeOf(
  { accumulator, initial, term, update }: Fold,
  chunks: readonly Chunk[],
  longest: number,
): IntegerType | undefined {
  if (accumulator.bits <= 32) return uint32;

  const isSum = update.op === "binary" && update.operator === "add";
  const times = constantLanes(BigInt(isSum ? longest : 1));
  const extremes = chunks.flatMap(({ lanesOf }) => [
    lanesOf(initial),
    ringLanes("mul", lanesOf(term), times),
  ]);
  return [int32, uint32].find((type) =>
    extremes.every((lanes) => fits(lanes, type)),
  );
}

/** Adds the lanes in turn. The sum is kept decoded, so each lane adds only the latency of one rounded addition. */
function orderedSum(
  { initial, term, update, outputs }: Fold,
  chunks: readonly Chunk[],
  { code, emitter, graphs }: LoopContext,
): Plan {
  const addition = update as Float;
  const { type } = addition;
  const [first] = chunks as [Chunk];
  const start = decode(type, first.lanesOf(initial));
  const size = start.type === "fp64" ? 8 : 4;
  const inEveryLane = (vector: Vector): Lanes =>
    encode(
      type,
      new Floats(
        start.type,
        start.parts.map(() => vector),
      ),
    );

  const local = code.local(types.v128);
  const current = (): Lanes => inEveryLane(leaf(() => code.get(local)));
  const assign = ({ parts }: Floats): void =>
    void code.get(graphs.compute(parts[0] as Vector)).set(local);

  graphs.reset();
  assign(start);
  const each = chunks.map(({ lanesOf }) => {
    const { parts } = decode(type, lanesOf(term));
    let next = current();
    for (let at = 0; at < chunk; at++) {
      const part = parts[Math.floor((at * size) / 16)] as Vector;
      const one = shuffle(size, Array(chunk).fill(at % (16 / size)), part);
      next = floatLanes(addition, [next, inEveryLane(one)], undefined) as Lanes;
    }
    return () => assign(decode(type, next));
  });
  const after = (): void => {
    first.extract(current(), 0);
    emitter.define(outputs[0] as Variable);
  };
  return { each, after };
}

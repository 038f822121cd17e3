/** Emits the loads, stores and atomics of one chunk: as whole vectors if its elements lie close together, and else lane by lane. */
import { constantOf } from "../../ir/simplify.ts";
import { type Value, type Variable, variablesOf } from "../../ir/values.ts";
import {
  both,
  chunk,
  elementwise,
  leaf,
  shuffle,
  simd,
  swizzle,
  type Vector,
} from "../../simd/graph.ts";
import {
  extendLanes,
  fromLow,
  fromWide,
  type Lanes,
  lowBitsOf,
  selectLanes,
  truthOf,
  uint32,
} from "../../simd/integers.ts";
import { type Packed, pack, unpack } from "../../simd/packing.ts";
import { type Label, op, types } from "../../wasm.ts";
import type { Address, Data, Transfer } from "../statements.ts";
import type { Action, Chunk } from "./chunk.ts";

const laneNumbers = [0, 1, 2, 3];
const simdBytes = 16;
/**
 * Elements that are fewer bytes apart share the address of the lowest. That may belong to a lane with
 * no iteration, and this limit keeps it from falling below zero.
 */
const farthest = 2 ** 16;

/** Where the elements of a chunk lie. */
interface Places {
  /** Leaves an address on the stack, and returns the offset of a lane's element from it. */
  locate(at: number): number;
  /** Present if they are always the same distances apart: the lowest element, and how far each is above it. */
  readonly near?: { readonly lowest: Packed; readonly distances: number[] };
}

export function planTransfer(
  { address, data, predicate }: Transfer,
  own: Chunk,
): Action {
  const { size, loaded, stored } = data;
  const places = placesOf(address, size, own);
  if (loaded && stored) return update(places, size, loaded, stored, own);
  if (stored) return store(places, size, stored, predicate, own);

  const lanes = load(places, data);
  own.set(
    loaded as Variable,
    extendLanes(lanes, { bits: 8 * size, signed: false }),
  );
  return () => compute(lanes, size, own);
}

/** Has the low `size` bytes of each lane computed at this point. */
function compute({ low, wide }: Lanes, size: number, own: Chunk): void {
  for (const vector of size === 8 ? wide : [low])
    own.context.graphs.compute(vector);
}

function placesOf(
  { base, offset, stride, distances }: Address,
  size: number,
  own: Chunk,
): Places {
  const { code, emitter, lane } = own.context;
  const near = (lowest: Packed, distances: number[]): Places => ({
    near: { lowest, distances },
    locate(at) {
      lowest.address(code);
      return lowest.offset + (distances[at] as number);
    },
  });
  const scattered = (
    push: (at: number) => void,
    distances?: readonly number[],
  ): Places => {
    if (!distances?.every((each) => Math.abs(each) < farthest))
      return {
        locate(at) {
          push(at);
          return offset;
        },
      };
    const least = Math.min(...distances);
    return near(
      { size, offset, address: () => push(distances.indexOf(least)) },
      distances.map((each) => each - least),
    );
  };

  if (!stride) {
    const addresses = own.lanesOf(base);
    return scattered((at) => own.extractLow(addresses, at), distances);
  }

  const pointer = emitter.local(base);
  const step = Number(constantOf(stride));
  const multiples = laneNumbers.map((at) => at * step);
  if (step >= 0 && step < farthest)
    return near(own.array(size, offset, pointer, step), multiples);

  // The chunks of an unrolled loop share their multiples of the stride, which would else be spilled.
  const local = emitter.local(stride);
  return scattered((at) => {
    code.get(lane).i32(own.ahead).emit(op.add32);
    code.getLow(local).emit(op.mul32).getLow(pointer).emit(op.add32);
    code.i32(at).getLow(local).emit(op.mul32, op.add32);
  }, multiples);
}

/** The elements as an array, if they are adjacent and in order. */
function arrayOf({ near }: Places, size: number): Packed | undefined {
  return near?.distances.every((distance, at) => distance === at * size)
    ? near.lowest
    : undefined;
}

/** Only the low `size` bytes of each lane are the element. */
function load(places: Places, { size, isSigned = false }: Data): Lanes {
  const array = arrayOf(places, size);
  if (array) return unpack(array, isSigned);

  const { splat, loadLane } = accessesOf(size);
  /** Spreads the elements of some lanes evenly over a vector. */
  const gather = (...lanes: number[]): Vector =>
    leaf((code) => {
      const [first, ...rest] = lanes.toReversed().map(places.locate).reverse();
      code.simd(splat, first);
      rest.forEach((offset, at) => {
        code.simd(loadLane, offset).emit(((at + 1) * 16) / lanes.length / size);
      });
    });
  if (size === 8)
    return fromWide(both((half) => gather(2 * half, 2 * half + 1)));

  const { lowest, distances = [Infinity] } = places.near ?? {};
  const span = Math.max(...distances) + size;
  if (span === size) return fromLow(gather(0), uint32);

  const vectorAt = (distance: number): Vector =>
    leaf((code) => {
      lowest?.address(code);
      code.simd(simd.v128.load, (lowest as Packed).offset + distance);
    });
  if (
    size === 4 &&
    span <= 2 * simdBytes &&
    distances.every((each) => each % 4 === 0)
  ) {
    const first = vectorAt(0);
    const second = span > simdBytes ? vectorAt(simdBytes) : first;
    const words = distances.map((each) => each / 4);
    return fromLow(shuffle(4, words, first, second), uint32);
  }
  if (span > simdBytes) return fromLow(gather(...laneNumbers), uint32);

  const bytes = distances.flatMap((distance) =>
    laneNumbers.map((byte) => (byte < size ? distance + byte : undefined)),
  );
  return fromLow(swizzle(vectorAt(0), bytes), {
    bits: 8 * size,
    signed: false,
  });
}

function store(
  places: Places,
  size: number,
  stored: Value,
  predicate: Value | undefined,
  own: Chunk,
): Action {
  const { code, graphs, groups } = own.context;
  const value = lowBitsOf(own.lanesOf(stored), 8 * size);
  const storeLane = (at: number): void => {
    const [vector, index] =
      size === 8
        ? [value.wide[at >> 1] as Vector, at & 1]
        : [value.low, (at * 4) / size];
    const local = graphs.compute(vector);
    const offset = places.locate(at);
    code.get(local).simd(accessesOf(size).storeLane, offset).emit(index);
  };

  const array = arrayOf(places, size);
  const active = predicate && own.lanesOf(predicate);
  const isMasked = active && !active.constant;
  if (isMasked && predicate === groups.exists)
    return storeToEnd(array, value, size, storeLane, own);
  if (!array) return () => laneNumbers.forEach(storeLane);

  // Inactive lanes store what is there.
  const blended = isMasked
    ? selectLanes(truthOf(active), value, unpack(array, false))
    : value;
  return () => pack(code, graphs, blended, array)();
}

/** A last chunk that is not full goes lane by lane. A whole store would reach into the next row, and stall its loads. */
function storeToEnd(
  array: Packed | undefined,
  value: Lanes,
  size: number,
  storeLane: (at: number) => void,
  own: Chunk,
): Action {
  const { code, graphs, emitter, groups, lane } = own.context;
  const length = emitter.local(groups.size);
  const ifExists = (at: number, write: Action): void => {
    code
      .get(lane)
      .i32(own.ahead + at)
      .emit(op.add32)
      .getLow(length);
    code.emit(op.ltU32).when(write);
  };

  return () => {
    // The vectors are computed ahead of the branches.
    compute(value, size, own);
    const storeAll = array
      ? pack(code, graphs, value, array)
      : () => laneNumbers.forEach(storeLane);
    const done: Label = {};
    code.within(op.block, done, () => {
      ifExists(chunk - 1, () => {
        storeAll();
        code.branch(done);
      });
      for (let at = 0; at < chunk - 1; at++) ifExists(at, () => storeLane(at));
    });
  };
}

/** An atomic instruction: each lane loads and stores before the next starts. */
function update(
  { locate }: Places,
  size: number,
  loaded: Variable,
  stored: Value,
  own: Chunk,
): Action {
  const { code, emitter } = own.context;
  const operands = variablesOf([stored]).filter((each) => each !== loaded);
  const compute = own.scalarized(stored, operands);
  const old = laneNumbers.map(() => code.local(types.i64));
  own.set(
    loaded,
    own.assemble(8 * size, (at) => code.get(old[at] as number)),
  );

  return () =>
    old.forEach((local, at) => {
      emitter.inScope(() => {
        const offset = locate(at);
        code.load(size, false, locate(at)).tee(local);
        emitter.define(loaded);
        compute(at);
        code.store(size, offset);
      });
    });
}

function accessesOf(size: number): (typeof elementwise)[8 | 16 | 32 | 64] {
  return elementwise[(8 * size) as keyof typeof elementwise];
}

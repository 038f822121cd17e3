/** Emits a loop over the lanes, a chunk at a time. */
import { builders, type Float, maxLanes } from "@linx/isa";
import { constantOf } from "../../ir/simplify.ts";
import { type Value, type Variable, variablesOf } from "../../ir/values.ts";
import { floatLanes } from "../../simd/arithmetic.ts";
import { decode, encode } from "../../simd/encodings.ts";
import { Floats } from "../../simd/floats.ts";
import {
  both,
  chunk,
  elementwise,
  leaf,
  shuffle,
  simd,
  type Vector,
} from "../../simd/graph.ts";
import {
  extendLanes,
  fromLow,
  fromWide,
  type Lanes,
  selectLanes,
  truthOf,
  uint32,
} from "../../simd/integers.ts";
import { type Packed, pack, unpack } from "../../simd/packing.ts";
import { type Label, op, types } from "../../wasm.ts";
import {
  type Address,
  type Fold,
  formatOf,
  type LaneStatement,
  type Loop,
  laneBytes,
  type Transfer,
} from "../statements.ts";
import { Chunk, type LoopContext } from "./chunk.ts";

/** In a short loop, counting and branching would take as long as the work, so it is unrolled. */
const shortLoop = 12;
export const unrolledLanes = 4 * chunk;

const { and, neg } = builders;
const { i32 } = simd;

type Action = () => void;

export function emitLoop(
  loop: Loop,
  context: LoopContext,
  isCold = false,
): void {
  new LoopEmitter(context).emit(loop, isCold);
}

class LoopEmitter {
  readonly #context: LoopContext;
  readonly #chunk: Chunk;
  /** What is written for each chunk, and after the loop. Constructing them writes what comes before it. */
  readonly #each: Action[] = [];
  readonly #after: Action[] = [];

  constructor(context: LoopContext) {
    this.#context = context;
    this.#chunk = new Chunk(context);
  }

  emit({ body, outputs }: Loop, isCold: boolean): void {
    const { code, emitter, graphs, groups, lane } = this.#context;
    for (const statement of body) this.#plan(statement);
    this.#keep(outputs);

    const isShort =
      body.length <= shortLoop && groups.variant.sizeUnit >= unrolledLanes;
    const step = isShort && !isCold ? unrolledLanes : chunk;
    const size = emitter.local(groups.size);
    code.i32(0).set(lane);
    code.within(op.loop, this, () => {
      for (let ahead = 0; ahead < step; ahead += chunk) {
        this.#chunk.ahead = ahead;
        graphs.reset();
        for (const action of this.#each) action();
      }
      code.get(lane).i32(step).emit(op.add32).tee(lane);
      code.getLow(size).emit(op.ltU32).branch(this, op.brIf);
    });
    graphs.reset();
    for (const action of this.#after) action();
  }

  #plan(statement: LaneStatement): void {
    const [input] = statement.inputs as [Value];
    const [output] = statement.outputs as [Variable];
    let lanes: Lanes | undefined;
    if (statement.kind === "define") lanes = this.#chunk.lanesOf(input);
    else if (statement.kind === "transfer") lanes = this.#transfer(statement);
    else if (statement.kind === "ballot") this.#ballot(input, output);
    else if (!statement.orderedTerm) this.#fold(statement);
    else if (statement.update.op === "float")
      this.#orderedSum(statement, statement.update, statement.orderedTerm);
    else this.#orderedFold(statement, statement.orderedTerm);

    if (lanes) this.#chunk.set(output, lanes);
  }

  /** Stores the outputs that have buffers. All are computed first, since one may take the buffer of an input. */
  #keep(outputs: readonly Variable[]): void {
    const { code, graphs, buffers } = this.#context;
    const kept = outputs.filter((output) => buffers.has(output));
    const vectors = kept.map((output) => {
      const lanes = this.#chunk.lanesOf(output);
      return formatOf(output) === "truth"
        ? fromLow(truthOf(lanes), uint32)
        : lanes;
    });
    this.#each.push(() => {
      const stores = kept.map((output, at) => {
        const buffer = this.#chunk.array(
          laneBytes(output.bits),
          buffers.get(output) as number,
        );
        return pack(code, graphs, vectors[at] as Lanes, buffer);
      });
      for (const store of stores) store();
    });
  }

  /** Has a vector computed at this point of each chunk. */
  #force(lanes: Lanes, size: number): Lanes {
    const vectors = size === 8 ? lanes.wide : [lanes.low];
    this.#each.push(() => {
      for (const vector of vectors) this.#context.graphs.compute(vector);
    });
    return lanes;
  }

  #transfer({ address, data, predicate }: Transfer): Lanes | undefined {
    const { size, loaded, stored } = data;
    if (loaded && stored) return this.#update(address, size, loaded, stored);
    if (!stored) return this.#force(this.#load(address, size), size);

    const { code, graphs, emitter, groups } = this.#context;
    const { base, offset, stride } = address;
    const value = this.#chunk.lanesOf(stored);
    if (!stride || constantOf(stride) !== BigInt(size)) {
      const storeLane = this.#laneStorer(address, size, value);
      this.#each.push(() => {
        for (let at = 0; at < chunk; at++) storeLane(at);
      });
      return undefined;
    }

    const array = this.#chunk.array(size, offset, emitter.local(base));
    if (predicate === groups.exists) {
      this.#storeToEnd(array, value, this.#laneStorer(address, size, value));
      return undefined;
    }

    // Inactive lanes store what is there.
    const blended = predicate
      ? selectLanes(
          truthOf(this.#chunk.lanesOf(predicate)),
          value,
          unpack(array, false),
        )
      : value;
    this.#each.push(() => pack(code, graphs, blended, array)());
    return undefined;
  }

  #laneStorer(
    address: Address,
    size: number,
    value: Lanes,
  ): (at: number) => void {
    const { code, graphs } = this.#context;
    const { storeLane } = accessesOf(size);
    const locate = this.#locator(address);
    return (at) => {
      const [vector, index] = placeOf(value, size, at);
      const local = graphs.compute(vector);
      locate(at);
      code.get(local).simd(storeLane, address.offset).emit(index);
    };
  }

  /** A last chunk that is not full goes lane by lane. A whole store would reach into the next row, and stall its loads. */
  #storeToEnd(
    array: Packed,
    value: Lanes,
    storeLane: (at: number) => void,
  ): void {
    const { code, graphs, emitter, groups, lane } = this.#context;
    const size = emitter.local(groups.size);
    const ifExists = (at: number, write: Action): void => {
      const ahead = this.#chunk.ahead + at;
      code.get(lane).i32(ahead).emit(op.add32).getLow(size);
      code.emit(op.ltU32).when(write);
    };

    this.#each.push(() => {
      // This computes the vectors, ahead of the branches.
      const storeAll = pack(code, graphs, value, array);
      const done: Label = {};
      code.within(op.block, done, () => {
        ifExists(chunk - 1, () => {
          storeAll();
          code.branch(done);
        });
        for (let at = 0; at < chunk - 1; at++)
          ifExists(at, () => storeLane(at));
      });
    });
  }

  #load(address: Address, size: number): Lanes {
    const { base, offset, stride, sharedBy = 1 } = address;
    const type = { bits: 8 * size, signed: false };
    // Elements a little apart are the low parts of wider ones.
    const step = Number(stride && constantOf(stride));
    if (step >= size && [1, 2, 4, 8].includes(step)) {
      const array = this.#chunk.array(
        step,
        offset,
        this.#context.emitter.local(base),
      );
      return extendLanes(unpack(array, false), type);
    }

    const locate = this.#locator(address);
    const { splat, loadLane } = accessesOf(size);
    /** Spreads the elements of some lanes evenly over a vector. */
    const gather = (...lanes: number[]): Vector =>
      leaf((code) => {
        for (const at of lanes.toReversed()) locate(at);
        code.simd(splat, offset);
        for (let at = 1; at < lanes.length; at++)
          code.simd(loadLane, offset).emit((at * 16) / lanes.length / size);
      });
    if (size === 8) return fromWide([gather(0, 1), gather(2, 3)]);

    let low = gather(0, 1, 2, 3);
    if (sharedBy === 2) low = shuffle(4, [0, 0, 2, 2], gather(0, 2));
    if (sharedBy === chunk || step === 0) low = gather(0);
    return extendLanes(fromLow(low, uint32), type);
  }

  /** An atomic instruction: each lane loads and stores before the next starts. */
  #update(
    address: Address,
    size: number,
    loaded: Variable,
    stored: Value,
  ): Lanes {
    const { code, emitter } = this.#context;
    const locate = this.#locator(address);
    const operands = variablesOf([stored]).filter((each) => each !== loaded);
    const compute = this.#chunk.scalarized(stored, operands);
    const old = Array.from({ length: chunk }, () => code.local(types.i64));
    this.#each.push(() => {
      old.forEach((local, at) => {
        emitter.inScope(() => {
          locate(at);
          locate(at);
          code.load(size, false, address.offset).tee(local);
          emitter.define(loaded);
          compute(at);
          code.store(size, address.offset);
        });
      });
    });
    return this.#chunk.assemble(8 * size, (at) => code.get(old[at] as number));
  }

  /** Returns what leaves the address of one lane of the chunk on the stack, less the offset. */
  #locator({ base, stride }: Address): (at: number) => void {
    const { code, emitter } = this.#context;
    if (!stride) {
      const addresses = this.#chunk.lanesOf(base);
      return (at) => this.#chunk.extractLow(addresses, at);
    }

    const [pointer, step] = [emitter.local(base), emitter.local(stride)];
    // The chunks of an unrolled loop share their multiples of the stride, which would else be spilled.
    return (at) => {
      code.get(this.#context.lane).i32(this.#chunk.ahead).emit(op.add32);
      code.getLow(step).emit(op.mul32).getLow(pointer).emit(op.add32);
      code.i32(at).getLow(step).emit(op.mul32, op.add32);
    };
  }

  #ballot(predicate: Value, output: Variable): void {
    const { code, emitter, graphs } = this.#context;
    const truth = truthOf(this.#chunk.lanesOf(predicate));
    const { values, size } = this.#context.groups;
    const unused = emitter.local(values.of(and(neg(size), maxLanes - chunk)));
    code.i64(0);
    const mask = emitter.define(output);

    // Each chunk's bits come in at the top.
    this.#each.push(() => {
      code.get(graphs.compute(truth)).simd(i32.bitmask).emit(op.extendU);
      code.i64(maxLanes - chunk).emit(op.shl);
      code.get(mask).i64(chunk).emit(op.shrU, op.or).set(mask);
    });
    this.#after.push(() => code.get(mask).get(unused).emit(op.shrU).set(mask));
  }

  #fold({ accumulator, initial, update, outputs }: Fold): void {
    const { code, emitter, graphs } = this.#context;
    const isWide = accumulator.bits > 32;
    const partsOf = (lanes: Lanes): readonly Vector[] =>
      isWide ? lanes.wide : [lanes.low];
    const locals = [code.local(types.v128), code.local(types.v128)];
    const parts = both((half) =>
      leaf((code) => code.get(locals[half] as number)),
    );
    const sum = isWide ? fromWide(parts) : fromLow(parts[0], uint32);
    const assign = (lanes: Lanes): void => {
      const computed = partsOf(lanes).map((part) => graphs.compute(part));
      computed.forEach((local, half) => {
        code.get(local).set(locals[half] as number);
      });
    };

    graphs.reset();
    assign(this.#chunk.lanesOf(initial));
    this.#chunk.set(accumulator, sum);
    const next = this.#chunk.lanesOf(update);
    this.#each.push(() => assign(next));
    this.#after.push(() => {
      outputs.forEach((output, at) => {
        this.#chunk.extract(sum, at);
        emitter.define(output);
      });
    });
  }

  /** Takes the lanes in turn, in scalar code. */
  #orderedFold(
    { accumulator, initial, update, outputs }: Fold,
    term: Value,
  ): void {
    const { code, emitter } = this.#context;
    emitter.push(initial);
    const sum = emitter.define(outputs[0] as Variable);
    const compute = this.#chunk.scalarized(update, [term]);
    this.#each.push(() => {
      for (let at = 0; at < chunk; at++) {
        emitter.inScope(() => {
          code.get(sum);
          emitter.define(accumulator);
          compute(at);
          code.set(sum);
        });
      }
    });
  }

  /** The same for a sum of floats. It is kept decoded, so each lane adds only the latency of one rounded addition. */
  #orderedSum({ initial, outputs }: Fold, addition: Float, term: Value): void {
    const { code, emitter, graphs } = this.#context;
    const { type } = addition;
    const [start, terms] = [initial, term].map((value) =>
      decode(type, this.#chunk.lanesOf(value)),
    ) as [Floats, Floats];
    const inEveryLane = (vector: Vector): Lanes =>
      encode(
        type,
        new Floats(
          start.type,
          start.parts.map(() => vector),
        ),
      );

    const local = code.local(types.v128);
    const assign = ({ parts }: Floats): void =>
      void code.get(graphs.compute(parts[0] as Vector)).set(local);
    const sum = inEveryLane(leaf(() => code.get(local)));
    const size = start.type === "fp64" ? 8 : 4;
    let next = sum;
    for (let at = 0; at < chunk; at++) {
      const [part, index] = [Math.floor((at * size) / 16), at % (16 / size)];
      const one = shuffle(
        size,
        Array(chunk).fill(index),
        terms.parts[part] as Vector,
      );
      next = floatLanes(addition, [next, inEveryLane(one)], undefined) as Lanes;
    }

    graphs.reset();
    assign(start);
    this.#each.push(() => assign(decode(type, next)));
    this.#after.push(() => {
      this.#chunk.extract(sum, 0);
      emitter.define(outputs[0] as Variable);
    });
  }
}

function accessesOf(size: number): (typeof elementwise)[8 | 16 | 32 | 64] {
  return elementwise[(8 * size) as keyof typeof elementwise];
}

/** The vector that holds the low `size` bytes of a lane, and their index in it. */
function placeOf(lanes: Lanes, size: number, at: number): [Vector, number] {
  return size === 8
    ? [lanes.wide[at >> 1] as Vector, at & 1]
    : [lanes.low, (at * 4) / size];
}

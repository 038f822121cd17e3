/**
 * The vector registers during the translation of a body, with loop fusion by lazy evaluation.
 *
 * A vectorized instruction writes no code at first: it leaves in its register a graph that
 * computes it. Graphs grow until a flush needs the lanes in memory: at a store, a change of mask,
 * a branch, or a scalarized instruction. One loop then computes all the registers that are still
 * live. So load, multiply, add, store is a single loop, and the product never touches memory.
 */
import {
  queueDepth,
  releasedOf,
  type Source,
  type VectorSource,
} from "@linx/isa";
import {
  apply,
  chunk,
  GraphWriter,
  leaf,
  simd,
  type Vector,
  words,
} from "../simd/graph.ts";
import {
  constantLanes,
  extendLanes,
  type Lanes,
  selectLanes,
} from "../simd/integers.ts";
import { type Packed, pack, unpack } from "../simd/packing.ts";
import { type FunctionWriter, op } from "../wasm.ts";
import type { Widths } from "./basic-blocks.ts";
import type { GroupLocals } from "./group.ts";
import { laneBytes, vectorBuffer } from "./layout.ts";

/** The most instructions between two flushes. It bounds the recursion that writes a graph. */
export const longestChain = 64;

interface Entry {
  readonly bits: number;
  /** The buffer that holds its lanes, after a flush. */
  buffer?: number;
  /** Before a flush: the graph of its lanes, in which the inactive ones are not yet zeroed. */
  graph?: Lanes;
  readonly isMasked?: boolean;
}

/** An array in guest memory that a graph reads. `start` is an i32 local. */
export interface PendingLoad {
  readonly start: number;
  readonly size: number;
}

/** More work for the loop of a flush. It writes its loads at once, and returns what writes its stores. */
export type ExtraWork = (graphs: GraphWriter) => (() => void) | undefined;

export class Vectors {
  /** What the graphs have yet to load, and a store could change. */
  pendingLoads: PendingLoad[] = [];
  /** Words of all ones for the active lanes of the current chunk. */
  readonly active: Vector;

  readonly #code: FunctionWriter;
  readonly #group: GroupLocals;
  readonly #graphs: GraphWriter;
  /** Newest first. A released entry is a gap. */
  #hands: (Entry | undefined)[][] = [];

  constructor(code: FunctionWriter, group: GroupLocals) {
    const bits = words(1, 2, 4, 8);
    const mask = leaf(() => group.maskFromLane().simd(simd.i32.splat));
    this.active = apply(simd.i32.eq, apply(simd.v128.and, mask, bits), bits);
    this.#code = code;
    this.#group = group;
    this.#graphs = new GraphWriter(code);
  }

  /** At the start of a basic block, each entry is in the buffer with the number of its place in the queue. */
  enter(widths: Widths): void {
    this.pendingLoads = [];
    this.#hands = widths.map((hand) =>
      hand.map((bits, buffer) => (bits ? { bits, buffer } : undefined)),
    );
  }

  /** `exactly` asks for zeros in the inactive lanes, which most readers never look at. */
  lanesOf({ hand, distance }: VectorSource, exactly: boolean): Lanes {
    const entry = this.#hands[hand]?.[distance - 1] as Entry;
    return this.#lanes(hand, entry, exactly);
  }

  /** The address of a register's lanes, after a flush. */
  addressOf({ hand, distance, bits }: VectorSource): number {
    const buffer = this.#hands[hand]?.[distance - 1]?.buffer;
    return vectorBuffer(hand, buffer as number, bits);
  }

  release(sources: readonly Source[]): void {
    for (const { hand, distance } of releasedOf(sources))
      this.#hands[hand]?.splice(distance - 1, 1, undefined);
  }

  pushGraph(hand: number, bits: number, graph: Lanes, isMasked: boolean): void {
    const cut =
      bits === 64 ? graph : extendLanes(graph, { bits, signed: false });
    this.#push(hand, {
      bits,
      graph: { ...cut, uniform: undefined, constant: undefined },
      isMasked,
    });
  }

  pushBuffer(hand: number, bits: number, buffer: number): void {
    this.#push(hand, { bits, buffer });
  }

  /** A buffer that no entry of the hand is in. */
  freeBuffer(hand: number): number {
    const taken = this.#hands[hand]?.map((entry) => entry?.buffer) ?? [];
    let buffer = 0;
    while (taken.includes(buffer)) buffer++;
    return buffer;
  }

  /** Puts every live register in memory. At the end of a basic block, each goes where `enter` expects it. */
  flush(extraWork?: ExtraWork, isEndOfBlock = false): void {
    const moves = this.#hands.flatMap((entries, hand) =>
      entries.flatMap((entry, place) => {
        const mustMove =
          entry && (entry.graph || (isEndOfBlock && entry.buffer !== place));
        return mustMove
          ? [{ hand, place, entry, value: this.#lanes(hand, entry, true) }]
          : [];
      }),
    );
    for (const { hand, place, entry } of moves) {
      entry.buffer = isEndOfBlock ? place : this.freeBuffer(hand);
      entry.graph = undefined;
    }
    this.pendingLoads = [];
    if (moves.length === 0 && !extraWork) return;

    this.#group.forLanes(chunk, () => {
      this.#graphs.reset();
      // A buffer may be read for one register and written for another, so all loads go first.
      const stores = moves.map(({ hand, entry, value }) =>
        pack(this.#code, this.#graphs, value, this.#packed(hand, entry)),
      );
      for (const store of [...stores, extraWork?.(this.#graphs)]) store?.();
    });
  }

  /**
   * The one loop of coalesced groups, which keeps no register. Every lane is active, so unrolling
   * needs no mask.
   */
  coalescedLoop(extraWork: ExtraWork, copies: number): void {
    this.#group.forChunksUnrolled(copies, () => {
      this.#graphs.reset();
      extraWork(this.#graphs)?.();
    });
  }

  /** The elements of `size` bytes at an address that an i32 local holds. */
  packedAt(start: number, size: number): Packed {
    const group = this.#group;
    return {
      size,
      get offset(): number {
        return group.ahead * size;
      },
      address: () => group.laneOffset(size).get(start).emit(op.add32),
    };
  }

  #push(hand: number, entry: Entry): void {
    const older = this.#hands[hand]?.slice(0, queueDepth - 1) ?? [];
    this.#hands[hand] = [entry, ...older];
  }

  #packed(hand: number, { bits, buffer = 0 }: Entry): Packed {
    const size = laneBytes(bits);
    return {
      size,
      offset: vectorBuffer(hand, buffer, bits),
      address: () => this.#group.laneOffset(size),
    };
  }

  #lanes(hand: number, entry: Entry, exactly: boolean): Lanes {
    const { graph, isMasked } = entry;
    if (!graph) return unpack(this.#packed(hand, entry), false);
    return exactly && isMasked
      ? selectLanes(this.active, graph, constantLanes(0n))
      : graph;
  }
}

/**
 * The vector registers, as the translator sees them.
 *
 * An instruction that SIMD can do writes no code at first: it leaves in its
 * register a graph that says how to compute it. Such graphs grow until something
 * needs the lanes in memory: a store, a change of mask, a branch, or an
 * instruction that goes lane by lane. Then one loop computes all the registers
 * that are still live. So a chain of instructions is fused, what it releases on
 * the way never touches memory, and lanes still appear to move in lock step.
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

/** How many instructions may go by without a flush. A graph is written by recursion. */
export const longestChain = 64;

interface Entry {
  readonly bits: number;
  /** Where its lanes are, once they are anywhere. */
  buffer?: number;
  /** Until then: what they will be, before the mask zeroes the inactive ones. */
  graph?: Lanes;
  readonly isMasked?: boolean;
}

/** An array in guest memory that a graph reads. `start` is an i32 local. */
export interface Borrowed {
  readonly start: number;
  readonly size: number;
}

/** More work for the loop of a flush. It computes at once, and gives what must wait for all loads. */
export type Passenger = (graphs: GraphWriter) => (() => void) | undefined;

export class Vectors {
  /** What the graphs read that a store could change. */
  borrowed: Borrowed[] = [];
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

  /** At the start of a run, each entry is in the buffer of its place in the queue. */
  enter(widths: Widths): void {
    this.borrowed = [];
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

  /** One that no entry of the hand is in. */
  freeBuffer(hand: number): number {
    const taken = this.#hands[hand]?.map((entry) => entry?.buffer) ?? [];
    let buffer = 0;
    while (taken.includes(buffer)) buffer++;
    return buffer;
  }

  /** Puts every live register in memory. At the end of a run, each goes where `enter` expects it. */
  flush(passenger?: Passenger, isEndOfRun = false): void {
    const moves = this.#hands.flatMap((entries, hand) =>
      entries.flatMap((entry, place) => {
        const mustMove =
          entry && (entry.graph || (isEndOfRun && entry.buffer !== place));
        return mustMove
          ? [{ hand, place, entry, value: this.#lanes(hand, entry, true) }]
          : [];
      }),
    );
    for (const { hand, place, entry } of moves) {
      entry.buffer = isEndOfRun ? place : this.freeBuffer(hand);
      entry.graph = undefined;
    }
    this.borrowed = [];
    if (moves.length === 0 && !passenger) return;

    this.#group.forLanes(chunk, () => {
      this.#graphs.reset();
      // A buffer may be read for one register and written for another, so all loads go first.
      const stores = moves.map(({ hand, entry, value }) =>
        pack(this.#code, this.#graphs, value, this.#packed(hand, entry)),
      );
      for (const store of [...stores, passenger?.(this.#graphs)]) store?.();
    });
  }

  /** The one loop of a stretch, which computes no register. Every lane is active, so `active` need not look ahead. */
  finishStretch(passenger: Passenger, copies: number): void {
    this.#group.forChunksUnrolled(copies, () => {
      this.#graphs.reset();
      passenger(this.#graphs)?.();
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

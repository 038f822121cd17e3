/** A group's four queues of vector registers, with the widths and releases of B14 to B16. */
import {
  queueDepth,
  releasedOf,
  type Source,
  sourceName,
  type VectorSource,
  vectorHands,
} from "@linx/isa";
import { Trap } from "./traps.ts";

export interface Vector {
  readonly bits: number;
  readonly lanes: readonly bigint[];
  /** The addresses of the instruction that wrote it, and of the one that released it. */
  readonly producer: number;
  releasedBy?: number;
}

export class VectorQueues {
  /** Newest first. A released entry keeps its place. */
  readonly #hands: Vector[][] = vectorHands.map(() => []);

  push(hand: number, vector: Vector): void {
    const older = this.#hands[hand]?.slice(0, queueDepth - 1) ?? [];
    this.#hands[hand] = [vector, ...older];
  }

  /** An entry that nothing wrote is undefined, and reads as zeros here. */
  read(source: VectorSource, lane: number): bigint {
    return this.find(source)?.lanes[lane] ?? 0n;
  }

  check(source: VectorSource): void {
    const vector = this.find(source);
    if (!vector) return;
    if (vector.releasedBy !== undefined) {
      throw new Trap(
        "B15",
        `${sourceName(source)} was released by an earlier read without \`.reuse\``,
        [vector.releasedBy, "released here"],
      );
    }
    if (vector.bits !== source.bits) {
      throw new Trap(
        "B16",
        `${sourceName(source)} holds ${vector.bits}-bit lanes, and is read as ${source.bits}-bit`,
        [vector.producer, "written here"],
      );
    }
  }

  /** At the end of an instruction, so that it may name a register twice. */
  release(sources: readonly Source[], by: number): void {
    for (const source of releasedOf(sources)) {
      const vector = this.find(source);
      if (vector) vector.releasedBy = by;
    }
  }

  find({
    hand,
    distance,
  }: Pick<VectorSource, "hand" | "distance">): Vector | undefined {
    return this.#hands[hand]?.[distance - 1];
  }
}

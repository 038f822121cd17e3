/**
 * The writes to memory. The event of a store comes before the store, so its bytes are read at the
 * end of the instruction. A lane's store brings its own bytes, since the next lane may overwrite
 * them.
 */
import type { Memory } from "../../state/memory.ts";
import {
  bytesOf,
  type HexBytes,
  storedBytes,
  type TraceWrite,
  wordOf,
} from "./records.ts";

interface Store {
  readonly address: number;
  readonly size: number;
  /**
   * The old bytes of a store of up to 8, which tell whether a trap came before it. Longer stores
   * are never left half done.
   */
  readonly before?: HexBytes;
  bytes?: HexBytes;
  group?: number;
  lane?: number;
}

const longestWrite = 1024;

export class MemoryWrites {
  readonly #memory: Memory;
  #announced: Store[] = [];
  /** In an atomic block, all that it has written so far. */
  #undoable: Map<string, Store> | undefined;

  constructor(memory: Memory) {
    this.#memory = memory;
  }

  enterBlock(isAtomic: boolean): void {
    this.#undoable = isAtomic ? new Map() : undefined;
  }

  announce(address: number, size: number): void {
    const before = size <= 8 ? this.#read(address, size) : undefined;
    this.#announced.push({ address, size, before });
  }

  /** Adds the group, the lane and the value to the store that was announced last. */
  attribute(group: number, lane: number | undefined, value: bigint): void {
    const store = this.#announced.at(-1) as Store;
    store.bytes = storedBytes(value, store.size);
    store.group = group;
    store.lane = lane;
  }

  /** The stores of an instruction or a tile block that has completed. */
  *take(): Generator<TraceWrite> {
    for (const store of this.#announced.splice(0)) {
      const { address, size } = store;
      this.#undoable?.set(`${address} ${size}`, { address, size });
      yield* this.#writesOf(store);
    }
  }

  /** After a trap: the stores that were made before it, and the bytes that an atomic block has rolled back. */
  *takeRemains(): Generator<TraceWrite> {
    const made = this.#announced
      .splice(0)
      .filter(
        ({ address, size, before }) =>
          before !== undefined && before !== this.#read(address, size),
      );
    for (const store of [...made, ...(this.#undoable?.values() ?? [])])
      yield* this.#writesOf(store);
    this.#undoable = undefined;
  }

  *#writesOf(store: Store): Generator<TraceWrite> {
    const { address, size, bytes, group, lane } = store;
    for (let done = 0; done < size; done += longestWrite) {
      const length = Math.min(longestWrite, size - done);
      yield {
        to: "memory",
        address: wordOf(address + done),
        bytes: bytes ?? this.#read(address + done, length),
        group,
        lane,
      };
    }
  }

  #read(address: number, size: number): HexBytes {
    return bytesOf(this.#memory.peek(address, size));
  }
}

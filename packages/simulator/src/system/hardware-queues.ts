/**
 * Hardware queues. Each is a ring of 64-bit entries in the program's memory, behind
 * one word of state. A tag in that word tells a queue from memory that holds none.
 */
import type { Memory } from "../state/memory.ts";
import { Trap } from "../state/traps.ts";

const entryBytes = 8;
const maxCapacity = 1024 / entryBytes;
const tag = 0x5155_4555n;

interface Queue {
  readonly capacity: number;
  /** The slot of the front entry. */
  readonly head: number;
  readonly count: number;
  readonly isSuspended: boolean;
}

/** Undefined if the word there is not the state of a queue. */
function readState(memory: Memory, address: bigint): Queue | undefined {
  const word = BigInt.asUintN(64, memory.load(address, entryBytes));
  const byte = (index: number): number =>
    Number(BigInt.asUintN(8, word >> BigInt(8 * index)));
  const [capacity, head, count] = [byte(0), byte(1), byte(2)];

  const isSound =
    word >> 32n === tag && capacity <= maxCapacity && count <= capacity;
  return isSound
    ? { capacity, head, count, isSuspended: byte(3) !== 0 }
    : undefined;
}

function writeState(memory: Memory, address: bigint, queue: Queue): void {
  const { capacity, head, count, isSuspended } = queue;
  const fields =
    capacity | (head << 8) | (count << 16) | (Number(isSuspended) << 24);
  memory.store(address, entryBytes, (tag << 32n) | BigInt(fields));
}

function slotAddress(address: bigint, queue: Queue, slot: number): bigint {
  return address + BigInt(entryBytes * (1 + (slot % queue.capacity)));
}

function status(code: bigint, amount: number): bigint {
  return BigInt.asIntN(64, (code << 62n) | BigInt(amount));
}

const done = 0n;
const failed = 1n;
const damaged = 2n;

/** `hl.qmt`. A capacity makes a new queue. */
export function manage(
  memory: Memory,
  address: bigint,
  capacity: number | undefined,
  isSuspended: boolean | undefined,
): bigint {
  if (capacity !== undefined) {
    if (capacity > maxCapacity) {
      const message = `a hardware queue holds at most ${maxCapacity} entries, not ${capacity}`;
      throw new Trap("C44", message);
    }
    const empty = { capacity, head: 0, count: 0 };
    writeState(memory, address, { ...empty, isSuspended: !!isSuspended });
    return status(done, bytesFor(capacity));
  }

  const queue = readState(memory, address);
  if (!queue) return status(failed, 0);

  if (isSuspended !== undefined)
    writeState(memory, address, { ...queue, isSuspended });
  return status(done, queue.capacity - queue.count);
}

/** The size of a queue in memory, with its word of state. */
export function bytesFor(capacity: number): number {
  return entryBytes * (1 + capacity);
}

export function push(
  memory: Memory,
  address: bigint,
  value: bigint,
  atFront: boolean,
): bigint {
  const queue = readState(memory, address);
  if (!queue) return status(damaged, 0);

  const { capacity, count } = queue;
  const free = capacity - count;
  if (free === 0 || queue.isSuspended) return status(failed, free);

  const head = atFront ? (queue.head + capacity - 1) % capacity : queue.head;
  const slot = atFront ? head : head + count;
  memory.store(slotAddress(address, queue, slot), entryBytes, value);
  writeState(memory, address, { ...queue, head, count: count + 1 });
  return status(done, free - 1);
}

/** The entry that `pop` would remove, or 0 if it would fail. */
export function front(memory: Memory, address: bigint): bigint {
  const queue = readState(memory, address);
  if (!queue?.count) return 0n;
  return memory.load(slotAddress(address, queue, queue.head), entryBytes);
}

/** Removes the front entry, and returns the status. `front` reads the value. */
export function pop(memory: Memory, address: bigint): bigint {
  const queue = readState(memory, address);
  if (!queue) return status(damaged, 0);
  if (queue.count === 0) return status(failed, 0);

  const head = (queue.head + 1) % queue.capacity;
  writeState(memory, address, { ...queue, head, count: queue.count - 1 });
  return status(done, queue.count - 1);
}

/** Linux's system calls: the number in a7, arguments in a0 to a5, and the result or -errno in a0. */
import { alignUp, pageSize } from "@linx/elf";
import { ggpr } from "@linx/isa";
import type { Machine } from "../machine.ts";
import { Exit, Trap, unsupported } from "../stops.ts";
import { timeOf } from "../system/state.ts";
import { hostCalls } from "./host-calls.ts";

export type SystemCall = (
  machine: Machine,
  ...parameters: bigint[]
) => bigint | number;

const errors = {
  EPERM: -1,
  EBADF: -9,
  ENOMEM: -12,
  EFAULT: -14,
  EINVAL: -22,
  ENOTTY: -25,
} as const;

const mapFixed = 0x10n;
const mapAnonymous = 0x20n;
const maxVectors = 1024;
const nanosecondsPerSecond = 1_000_000_000n;

const int = (value: bigint): number => Number(BigInt.asIntN(32, value));
const size = (value: bigint): number => Number(BigInt.asUintN(64, value));

function write(
  { memory, process }: Machine,
  file: bigint,
  address: bigint,
  length: bigint,
): number {
  const stream = int(file);
  if (stream !== 1 && stream !== 2) return errors.EBADF;
  process.output(stream, memory.bytes(address, size(length)).slice());
  return size(length);
}

function writev(
  machine: Machine,
  file: bigint,
  vectors: bigint,
  count: bigint,
): number {
  if (int(count) < 0 || int(count) > maxVectors) return errors.EINVAL;

  let total = 0;
  for (let at = vectors; at < vectors + BigInt(16 * int(count)); at += 16n) {
    const written = write(
      machine,
      file,
      machine.memory.load(at, 8),
      machine.memory.load(at + 8n, 8),
    );
    if (written < 0) return written;
    total += written;
  }
  return total;
}

function exit(_: Machine, status: bigint): never {
  throw new Exit(int(status) & 0xff);
}

/** Every clock starts at zero, and takes a nanosecond for each tick of TIME. */
function clockGettime(machine: Machine, _: bigint, time: bigint): number {
  const now = timeOf(machine);
  machine.memory.store(time, 8, now / nanosecondsPerSecond);
  machine.memory.store(time + 8n, 8, now % nanosecondsPerSecond);
  return 0;
}

function brk({ memory, process }: Machine, address: bigint): number {
  const wanted = size(address);
  if (wanted < process.heapStart || wanted > process.lowestMapping)
    return process.programBreak;

  // What is given back reads as zero when it is taken again.
  memory
    .writableBytes(address, Math.max(0, process.programBreak - wanted))
    .fill(0);
  process.programBreak = wanted;
  return wanted;
}

function mmap(
  { process }: Machine,
  address: bigint,
  length: bigint,
  _: bigint,
  flags: bigint,
): bigint | number {
  if (!(flags & mapAnonymous)) throw unsupported("mapping files");
  if (length === 0n) return errors.EINVAL;
  if (flags & mapFixed) {
    // musl puts a guard page at the start of its heap. Pages have no protections here.
    const isInHeap =
      address >= process.heapStart && address + length <= process.programBreak;
    if (!isInHeap) throw unsupported("fixed mappings outside the heap");
    return address;
  }

  const start = process.lowestMapping - alignUp(size(length), pageSize);
  if (start < process.programBreak) return errors.ENOMEM;
  process.lowestMapping = start;
  return start;
}

// biome-ignore format: a table
const systemCalls: ReadonlyMap<number, SystemCall> = new Map<number, SystemCall>([
  [29,  () => errors.ENOTTY], // ioctl
  [64,  write],
  [66,  writev],
  [93,  exit],
  [94,  exit],                // exit_group
  [96,  () => 1],             // set_tid_address, which gives the one thread's id
  [113, clockGettime],
  [142, () => errors.EPERM],  // reboot
  [214, brk],
  [215, () => 0],             // munmap: addresses are not used again
  [222, mmap],
]);

export function serveSystemCall(machine: Machine): void {
  const { registers } = machine;
  const number = size(registers.ggpr(ggpr.a7));
  const parameters = [0, 1, 2, 3, 4, 5].map((at) =>
    registers.ggpr(ggpr.a0 + at),
  );

  const call =
    hostCalls.get(number) ?? reportingFaults(systemCalls.get(number));
  if (!call) throw unsupported(`system call ${number}`);
  registers.setGgpr(ggpr.a0, BigInt(call(machine, ...parameters)));
}

/** Linux answers a bad pointer with an error, not with a trap. */
function reportingFaults(call: SystemCall | undefined): SystemCall | undefined {
  if (!call) return undefined;
  return (machine, ...parameters) => {
    try {
      return call(machine, ...parameters);
    } catch (trap) {
      if (trap instanceof Trap && trap.code === "memory") return errors.EFAULT;
      throw trap;
    }
  };
}

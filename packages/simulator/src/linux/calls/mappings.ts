/** The calls that hand out memory. Only the sanitizer enforces the protections of pages. */
import { alignUp, pageSize } from "@linx/elf";
import {
  type AccessKind,
  type AddressRange,
  accessKinds,
} from "../../state/memory.ts";
import { isReadable } from "../descriptors.ts";
import { Failure, notServed, onHost } from "../errors.ts";
import type { HostFile } from "../file-system.ts";
import { outOfMemory } from "../layout.ts";
import { type Process, warnOnce } from "../process.ts";
import {
  type CallTable,
  fileOf,
  int,
  put,
  type SystemCall,
  unsigned,
} from "./parameters.ts";
import { offsetOf } from "./transfers.ts";

// biome-ignore format: a table
const mapFlags = {
  shared: 0x1, private: 0x2, validated: 0x3, type: 0xf,
  fixed: 0x10, anonymous: 0x20, fixedIfFree: 0x10_0000,
} as const;

/** PROT_WRITE, MREMAP_MAYMOVE and MADV_DONTNEED. */
const mayWrite = 2;
const mayMove = 1;
const notNeeded = 4;

/** Reading, writing, executing, PROT_SEM, and the two that say which way a mapping grows. */
const protections = 0x0300_000f;

function isAdvice(number: number): boolean {
  return (number >= 0 && number <= 4) || (number >= 8 && number <= 25);
}

function pagesAt(address: bigint, length: bigint): AddressRange {
  if (address % BigInt(pageSize) !== 0n) throw new Failure("EINVAL");

  const start = unsigned(address);
  return { start, end: start + alignUp(unsigned(length), pageSize) };
}

/** Any protection but PROT_NONE lets a page be read. */
function forbiddenBy(protection: bigint): AccessKind[] {
  if (int(protection) === 0) return ["load", "store"];
  return int(protection) & mayWrite ? [] : ["store"];
}

/** As on Linux, it fails by returning the old break. */
const brk: SystemCall = (process, address) => {
  const { heap } = process;
  const wanted = unsigned(address);

  if (wanted >= heap.extent.start && !heap.moveBreak(wanted))
    warnOnce(process, outOfMemory(process));
  return heap.programBreak;
};

const mmap: SystemCall = (
  process,
  address,
  length,
  protection,
  bits,
  descriptor,
  offset,
) => {
  const { heap } = process;
  const has = (flag: number): boolean => (int(bits) & flag) !== 0;
  if (length === 0n || offset % BigInt(pageSize) !== 0n)
    throw new Failure("EINVAL");

  const file = has(mapFlags.anonymous)
    ? undefined
    : mappableFile(process, descriptor);
  const types: number[] = [mapFlags.shared, mapFlags.private];
  if (file) types.push(mapFlags.validated);
  const type = int(bits) & mapFlags.type;
  if (!types.includes(type)) throw new Failure("EINVAL");
  if (file && type !== mapFlags.private && int(protection) & mayWrite)
    throw notServed("writing to a file through a mapping", "ENODEV");

  const range = has(mapFlags.fixed | mapFlags.fixedIfFree)
    ? pagesAt(address, length)
    : roomFor(process, length);
  if (!heap.holds(range))
    throw notServed("fixed mappings outside the heap", "ENOMEM");
  if (has(mapFlags.fixedIfFree) && !heap.isFree(range))
    throw new Failure("EEXIST");

  const size = range.end - range.start;
  const contents = file && onHost(() => file.read(offsetOf(offset), size));
  heap.take(range);
  if (contents) {
    put(process, BigInt(range.start), contents);
    heap.fromFiles.add(range);
  }
  heap.protect(range, forbiddenBy(protection));
  return range.start;
};

function mappableFile(process: Process, descriptor: bigint): HostFile {
  const file = fileOf(process, descriptor);
  if (file.kind !== "file") throw new Failure("ENODEV");
  if (!isReadable(file.flags)) throw new Failure("EACCES");
  return file.host;
}

function roomFor(process: Process, length: bigint): AddressRange {
  const size = alignUp(unsigned(length), pageSize);
  const room = process.heap.findRoom(size);
  if (!room) throw outOfMemory(process);
  return room;
}

const munmap: SystemCall = (process, address, length) => {
  if (length <= 0n) throw new Failure("EINVAL");
  process.heap.release(pagesAt(address, length));
  return 0;
};

const mremap: SystemCall = (process, address, oldLength, newLength, flags) => {
  const { heap } = process;
  const old = pagesAt(address, oldLength);
  const { end } = pagesAt(address, newLength);
  if (oldLength === 0n || newLength === 0n) throw new Failure("EINVAL");
  if (int(flags) & ~mayMove)
    throw notServed("flags of mremap other than MREMAP_MAYMOVE", "EINVAL");
  if (!heap.isTaken(old)) throw new Failure("EFAULT");

  if (end <= old.end) {
    heap.release({ start: end, end: old.end });
    return old.start;
  }
  if (heap.fromFiles.overlaps(old))
    throw notServed("growing the mapping of a file", "ENOMEM");

  const forbids = accessKinds.filter((kind) =>
    heap.forbidden[kind].covers(old),
  );
  if (heap.isFree({ start: old.end, end })) {
    heap.take({ start: old.end, end });
    heap.protect({ start: old.end, end }, forbids);
    return old.start;
  }
  if (int(flags) !== mayMove) throw new Failure("ENOMEM");

  const moved = roomFor(process, newLength);
  heap.take(moved);
  heap.copy(old, moved.start);
  heap.protect(moved, forbids);
  heap.release(old);
  return moved.start;
};

const mprotect: SystemCall = (
  { memory, heap },
  address,
  length,
  protection,
) => {
  const { start, end } = pagesAt(address, length);
  if (length === 0n) return 0;
  if (int(protection) & ~protections) throw new Failure("EINVAL");
  if (!memory.isMapped(start, end - start)) throw new Failure("ENOMEM");
  heap.protect({ start, end }, forbiddenBy(protection));
  return 0;
};

/** Only MADV_DONTNEED has an effect that a program can see: it zeroes anonymous pages. */
const madvise: SystemCall = ({ heap }, address, length, advice) => {
  const range = pagesAt(address, length);
  if (!isAdvice(int(advice))) throw new Failure("EINVAL");
  if (int(advice) !== notNeeded || length === 0n) return 0;
  if (!heap.isTaken(range)) throw new Failure("ENOMEM");

  if (!heap.fromFiles.overlaps(range)) heap.take(range);
  return 0;
};

export const mappingCalls: CallTable = [
  [214, brk],
  [215, munmap],
  [216, mremap],
  [222, mmap],
  [226, mprotect],
  [233, madvise],
];

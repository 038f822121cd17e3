/** The calls that read and write. The standard streams act as pipes, whatever they are on the host. */
import {
  isReadable,
  isWritable,
  type OpenFile,
  openFlags,
} from "../descriptors.ts";
import { Failure, onHost } from "../errors.ts";
import type { Process } from "../process.ts";
import {
  type CallTable,
  fileOf,
  int,
  put,
  type SystemCall,
  unsigned,
} from "./parameters.ts";

interface GuestBuffer {
  readonly address: bigint;
  readonly length: number;
}

/** With no position, it starts at the file's own, and advances that. */
type Transfer = (
  process: Process,
  file: OpenFile,
  buffers: readonly GuestBuffer[],
  position?: number,
) => number;

const maxVectors = 1024;
/** Linux moves no more in one call. */
const maxTransfer = 0x7fff_f000;
const seekData = 3;
const seekHole = 4;

const read: Transfer = (process, file, buffers, position) => {
  if (!isReadable(file.flags)) throw new Failure("EBADF");
  if (file.kind === "directory") throw new Failure("EISDIR");
  // Check the buffers first, since input that has been taken from the host cannot be put back.
  for (const { address, length } of buffers)
    if (length > 0) process.memory.checkStore(address, length);

  const wanted = buffers.reduce((sum, { length }) => sum + length, 0);
  const limit = Math.min(wanted, maxTransfer);
  if (limit === 0) return 0;

  const bytes =
    file.kind === "file"
      ? onHost(() => file.host.read(position ?? file.position, limit))
      : (process.environment.input?.(limit) ?? new Uint8Array());

  let total = 0;
  for (const { address, length } of buffers)
    total += put(process, address, bytes.subarray(total, total + length));
  if (position === undefined) file.position += total;
  return total;
};

const write: Transfer = (process, file, buffers, position) => {
  if (!isWritable(file.flags)) throw new Failure("EBADF");
  let room = maxTransfer;
  const pieces = buffers.map(({ address, length }) => {
    const piece = process.memory.bytes(address, Math.min(length, room));
    room -= piece.length;
    return piece;
  });

  if (file.kind === "output") {
    for (const piece of pieces) process.output(file.stream, piece.slice());
    return pieces.reduce((sum, { length }) => sum + length, 0);
  }
  if (file.kind !== "file") throw new Failure("EBADF");

  return onHost(() => {
    const appends = file.flags & openFlags.append;
    const start = appends ? file.host.size() : (position ?? file.position);

    let total = 0;
    for (const piece of pieces) {
      const written = file.host.write(start + total, piece);
      total += written;
      if (written < piece.length) break;
    }
    if (position === undefined) file.position = start + total;
    return total;
  });
};

function oneBuffer(_: Process, address: bigint, length: bigint): GuestBuffer[] {
  return [{ address, length: unsigned(length) }];
}

function vectors(
  { memory }: Process,
  list: bigint,
  count: bigint,
): GuestBuffer[] {
  if (int(count) < 0 || int(count) > maxVectors) throw new Failure("EINVAL");

  return Array.from({ length: int(count) }, (_, index) => {
    const at = list + BigInt(16 * index);
    const length = unsigned(memory.load(at + 8n, 8));
    return { address: memory.load(at, 8), length };
  });
}

/** A position in a file. */
export function offsetOf(value: bigint): number {
  if (value < 0n || value > Number.MAX_SAFE_INTEGER)
    throw new Failure("EINVAL");
  return Number(value);
}

function seekable(process: Process, descriptor: bigint): OpenFile {
  const file = fileOf(process, descriptor);
  if (file.kind === "input" || file.kind === "output")
    throw new Failure("ESPIPE");
  return file;
}

const lseek: SystemCall = (process, descriptor, offset, whence) => {
  const file = seekable(process, descriptor);
  const size = file.kind === "file" ? onHost(() => file.host.size()) : 0;
  if (file.kind === "file" && [seekData, seekHole].includes(int(whence))) {
    // A file is all data, as on a file system with no holes.
    if (offset < 0n || offset >= size) throw new Failure("ENXIO");
    file.position = int(whence) === seekData ? Number(offset) : size;
    return file.position;
  }

  const origin = [0, file.position, size][int(whence)];
  if (origin === undefined) throw new Failure("EINVAL");

  file.position = offsetOf(BigInt(origin) + offset);
  return file.position;
};

const ftruncate: SystemCall = (process, descriptor, size) => {
  const file = fileOf(process, descriptor);
  if (file.kind !== "file" || !isWritable(file.flags))
    throw new Failure("EINVAL");

  onHost(() => file.host.resize(offsetOf(size)));
  return 0;
};

/** Every write has already reached the host. */
const fsync: SystemCall = (process, descriptor) => {
  const { kind } = fileOf(process, descriptor);
  if (kind === "input" || kind === "output") throw new Failure("EINVAL");
  return 0;
};

function inOrder(transfer: Transfer, buffersOf: typeof vectors): SystemCall {
  return (process, descriptor, address, count) => {
    const file = fileOf(process, descriptor);
    return transfer(process, file, buffersOf(process, address, count));
  };
}

function atOffset(transfer: Transfer, buffersOf: typeof vectors): SystemCall {
  return (process, descriptor, address, count, offset) => {
    const file = seekable(process, descriptor);
    const buffers = buffersOf(process, address, count);
    return transfer(process, file, buffers, offsetOf(offset));
  };
}

// biome-ignore format: a table
export const transferCalls: CallTable = [
  [46, ftruncate],
  [62, lseek],
  [63, inOrder(read, oneBuffer)],
  [64, inOrder(write, oneBuffer)],
  [65, inOrder(read, vectors)],     // readv
  [66, inOrder(write, vectors)],    // writev
  [67, atOffset(read, oneBuffer)],  // pread64
  [68, atOffset(write, oneBuffer)], // pwrite64
  [69, atOffset(read, vectors)],    // preadv
  [70, atOffset(write, vectors)],   // pwritev
  [82, fsync],
  [83, fsync],                      // fdatasync
];

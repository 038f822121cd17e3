/** The calls that describe a file. Only its kind and its size come from the host. */
import type { OpenFile } from "../descriptors.ts";
import { Failure, onHost } from "../errors.ts";
import type { Entry } from "../file-system.ts";
import type { Process } from "../process.ts";
import {
  type CallTable,
  fileOf,
  int,
  put,
  type SystemCall,
  structure,
} from "./parameters.ts";
import { existing, pathAt, resolvePath, workingDirectory } from "./paths.ts";

interface Status {
  readonly kind: keyof typeof modes;
  readonly inode: number;
  readonly size: number;
}

export const modes = {
  pipe: 0o010600,
  special: 0o020000,
  directory: 0o040755,
  file: 0o100644,
  link: 0o120777,
} as const;

// biome-ignore format: a table
const atFlags = { noFollow: 0x100, noAutomount: 0x800, emptyPath: 0x1000, sync: 0x6000 } as const;
const blockSize = 4096;
/** STATX_BASIC_STATS. */
const basicFields = 0x7ff;

function statusOfOpen(file: OpenFile): Status {
  const { kind, inode } = file;
  switch (kind) {
    case "file":
      return { kind, inode, size: onHost(() => file.host.size()) };
    case "directory":
      return { kind, inode, size: 0 };
    case "input":
    case "output":
      return { kind: "pipe", inode, size: 0 };
  }
}

function sizeOf(entry: Entry): number {
  if (entry.kind === "link")
    return new TextEncoder().encode(entry.target).length;
  return entry.kind === "file" ? entry.size : 0;
}

function statusAt(
  process: Process,
  directory: bigint,
  name: bigint,
  flags: bigint,
): Status {
  const { noFollow, noAutomount, emptyPath, sync } = atFlags;
  if (int(flags) & ~(noFollow | noAutomount | emptyPath | sync))
    throw new Failure("EINVAL");

  const { files } = process;
  const text = pathAt(process, name);
  if (int(flags) & emptyPath && text === "") {
    if (int(directory) !== int(workingDirectory))
      return statusOfOpen(fileOf(process, directory));
    const inode = files.inodeOf(files.workingDirectory);
    return { kind: "directory", inode, size: 0 };
  }

  const followsLink = !(int(flags) & noFollow);
  const { path, entry } = existing(
    resolvePath(process, directory, text, followsLink),
  );
  const inode = files.inodeOf(path);
  return { kind: entry.kind, inode, size: sizeOf(entry) };
}

function asStat({ kind, inode, size }: Status): Uint8Array {
  // biome-ignore format: a table
  return structure(128, [
    [8,  8, inode],                 // st_ino
    [16, 4, modes[kind]],           // st_mode
    [20, 4, 1],                     // st_nlink
    [48, 8, size],                  // st_size
    [56, 4, blockSize],             // st_blksize
    [64, 8, Math.ceil(size / 512)], // st_blocks
  ]);
}

function asStatx({ kind, inode, size }: Status): Uint8Array {
  // biome-ignore format: a table
  return structure(256, [
    [0,  4, basicFields],           // stx_mask
    [4,  4, blockSize],             // stx_blksize
    [16, 4, 1],                     // stx_nlink
    [28, 2, modes[kind]],           // stx_mode
    [32, 8, inode],                 // stx_ino
    [40, 8, size],                  // stx_size
    [48, 8, Math.ceil(size / 512)], // stx_blocks
  ]);
}

const fstat: SystemCall = (process, descriptor, result) => {
  put(process, result, asStat(statusOfOpen(fileOf(process, descriptor))));
  return 0;
};

const newfstatat: SystemCall = (process, directory, name, result, flags) => {
  put(process, result, asStat(statusAt(process, directory, name, flags)));
  return 0;
};

const statx: SystemCall = (process, directory, name, flags, mask, result) => {
  // The two ways to synchronise exclude each other, and the mask's top bit is reserved.
  if ((int(flags) & atFlags.sync) === atFlags.sync || int(mask) < 0)
    throw new Failure("EINVAL");

  put(process, result, asStatx(statusAt(process, directory, name, flags)));
  return 0;
};

/** It answers from the mode that `fstat` gives the owner. */
const faccessat: SystemCall = (process, directory, name, wanted) => {
  if (int(wanted) & ~0o7) throw new Failure("EINVAL");

  const { kind } = statusAt(process, directory, name, 0n);
  if (int(wanted) & ~(modes[kind] >> 6)) throw new Failure("EACCES");
  return 0;
};

const readlinkat: SystemCall = (process, directory, name, result, capacity) => {
  const text = pathAt(process, name);
  const { entry } = existing(resolvePath(process, directory, text, false));
  if (entry.kind !== "link" || int(capacity) <= 0) throw new Failure("EINVAL");

  const target = new TextEncoder().encode(entry.target);
  return put(process, result, target.subarray(0, int(capacity)));
};

export const statusCalls: CallTable = [
  [48, faccessat],
  [78, readlinkat],
  [79, newfstatat],
  [80, fstat],
  [291, statx],
];

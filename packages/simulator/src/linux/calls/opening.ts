/** The calls that make, change and end descriptors. */
import {
  isReadable,
  isWritable,
  maxDescriptors,
  type OpenFile,
  openFlags,
} from "../descriptors.ts";
import { Failure, notServed } from "../errors.ts";
import type { FileTree, ResolvedPath } from "../file-tree.ts";
import { type CallTable, fileOf, int, type SystemCall } from "./parameters.ts";
import { pathAt, resolvePath } from "./paths.ts";

// biome-ignore format: a table
const commands = {
  F_DUPFD: 0, F_GETFD: 1, F_SETFD: 2, F_GETFL: 3, F_SETFL: 4, F_DUPFD_CLOEXEC: 1030,
} as const;

const changeableFlags = openFlags.append | openFlags.nonBlocking;

const openat: SystemCall = (process, directory, path, bits) => {
  const { descriptors, files } = process;
  const flags = int(bits);
  const has = (flag: number): boolean => (flags & flag) !== 0;
  if (has(openFlags.temporary)) throw notServed("O_TMPFILE", "ENOTSUP");

  const number = descriptors.lowestFree();
  const mustBeNew = has(openFlags.create) && has(openFlags.exclusive);
  const followsLink = !mustBeNew && !has(openFlags.noFollow);
  const text = pathAt(process, path);
  const resolved = resolvePath(process, directory, text, followsLink);

  if (resolved.entry && mustBeNew) throw new Failure("EEXIST");
  if (!resolved.entry && !has(openFlags.create)) throw new Failure("ENOENT");
  if (!resolved.entry && text.endsWith("/")) throw new Failure("EISDIR");
  if (has(openFlags.directory) && resolved.entry?.kind !== "directory")
    throw new Failure("ENOTDIR");

  const file = open(files, resolved, flags);
  return descriptors.set(number, file, has(openFlags.closeOnExec));
};

function open(
  files: FileTree,
  { path, entry }: ResolvedPath,
  flags: number,
): OpenFile {
  const mode = {
    reads: isReadable(flags),
    writes: isWritable(flags),
    creates: (flags & openFlags.create) !== 0,
    truncates: (flags & openFlags.truncate) !== 0,
  };
  const state = {
    inode: files.inodeOf(path),
    flags: flags & (openFlags.accessMode | changeableFlags),
    position: 0,
  };

  switch (entry?.kind ?? "file") {
    case "file": {
      const host = files.withHost((system) => system.open(path, mode));
      return { kind: "file", host, ...state };
    }
    case "directory":
      if (mode.writes || mode.creates || mode.truncates)
        throw new Failure("EISDIR");
      return { kind: "directory", ...state };
    case "link":
      throw new Failure("ELOOP");
    case "special":
      throw notServed("devices, sockets and named pipes", "EACCES");
  }
}

const close: SystemCall = (process, descriptor) => {
  process.descriptors.close(int(descriptor));
  return 0;
};

const dup: SystemCall = (process, descriptor) =>
  fcntl(process, descriptor, BigInt(commands.F_DUPFD), 0n);

const dup3: SystemCall = (process, from, to, flags) => {
  if (int(from) === int(to) || int(flags) & ~openFlags.closeOnExec)
    throw new Failure("EINVAL");
  if (int(to) < 0 || int(to) >= maxDescriptors) throw new Failure("EBADF");

  const file = fileOf(process, from);
  return process.descriptors.set(int(to), file, int(flags) !== 0);
};

const fcntl: SystemCall = ({ descriptors }, number, command, argument) => {
  const descriptor = descriptors.get(int(number));
  const { file } = descriptor;
  const value = int(argument);

  switch (int(command)) {
    case commands.F_DUPFD:
    case commands.F_DUPFD_CLOEXEC: {
      if (value < 0 || value >= maxDescriptors) throw new Failure("EINVAL");
      const closesOnExec = int(command) === commands.F_DUPFD_CLOEXEC;
      return descriptors.set(descriptors.lowestFree(value), file, closesOnExec);
    }
    case commands.F_GETFD:
      return Number(descriptor.closesOnExec);
    case commands.F_SETFD:
      descriptor.closesOnExec = (value & 1) !== 0;
      return 0;
    case commands.F_GETFL:
      return file.flags;
    case commands.F_SETFL:
      file.flags = (file.flags & ~changeableFlags) | (value & changeableFlags);
      return 0;
    default:
      throw notServed(`command ${int(command)} of fcntl`, "EINVAL");
  }
};

/** No file is a terminal, or a program would run differently on one. */
const ioctl: SystemCall = (process, descriptor) => {
  fileOf(process, descriptor);
  throw new Failure("ENOTTY");
};

export const openingCalls: CallTable = [
  [23, dup],
  [24, dup3],
  [25, fcntl],
  [29, ioctl],
  [56, openat],
  [57, close],
];

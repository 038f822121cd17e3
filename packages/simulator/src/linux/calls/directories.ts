/** The calls that list and change directories, and choose the working one. */
import { alignUp } from "@linx/elf";
import { type ErrorName, Failure, notServed } from "../errors.ts";
import type { Path } from "../file-system.ts";
import { type FileTree, type ResolvedPath, textOf } from "../file-tree.ts";
import type { Process } from "../process.ts";
import {
  type CallTable,
  cString,
  fileOf,
  int,
  put,
  type SystemCall,
  structure,
  unsigned,
} from "./parameters.ts";
import {
  existing,
  pathAt,
  resolveName,
  resolvePath,
  workingDirectory,
} from "./paths.ts";
import { modes } from "./status.ts";

/** AT_REMOVEDIR. */
const removesDirectory = 0x200;
/** Where d_name starts in a `linux_dirent64`. */
const nameOffset = 19;

const getcwd: SystemCall = (process, result, capacity) => {
  const text = cString(textOf(process.files.workingDirectory));
  if (text.length > unsigned(capacity)) throw new Failure("ERANGE");
  return put(process, result, text);
};

function directoryAt(resolved: ResolvedPath): Path {
  const { path, entry } = existing(resolved);
  if (entry.kind !== "directory") throw new Failure("ENOTDIR");
  return path;
}

const chdir: SystemCall = (process, name) => {
  const text = pathAt(process, name);
  const resolved = resolvePath(process, workingDirectory, text, true);
  process.files.workingDirectory = directoryAt(resolved);
  return 0;
};

const mkdirat: SystemCall = (process, directory, name) => {
  const { path, entry } = resolveName(process, directory, name);
  if (entry) throw new Failure("EEXIST");

  process.files.withHost((host) => host.makeDirectory(path));
  return 0;
};

/** What a call gives for the root, and for a directory by the name `.` or `..`, none of which it can change. */
type Refusals = Readonly<Record<string, ErrorName>>;

// biome-ignore format: a table
const refusals = {
  unlink: { "/": "EISDIR", ".": "EISDIR", "..": "EISDIR" },
  rmdir:  { "/": "EBUSY",  ".": "EINVAL", "..": "ENOTEMPTY" },
  rename: { "/": "EBUSY",  ".": "EBUSY",  "..": "EBUSY" },
} as const;

function changeablePath(
  process: Process,
  directory: bigint,
  name: bigint,
  errors: Refusals,
): ResolvedPath {
  const resolved = resolveName(process, directory, name);
  const [, dots] = /(?:^|\/)(\.\.?)\/*$/.exec(pathAt(process, name)) ?? [];
  const refusal = errors[dots ?? textOf(resolved.path)];
  if (refusal) throw new Failure(refusal);

  if (resolved.entry) checkSlash(process, name, resolved);
  return resolved;
}

/** A name that ends in a slash is for a directory alone. */
function checkSlash(
  process: Process,
  name: bigint,
  resolved: ResolvedPath,
): void {
  if (pathAt(process, name).endsWith("/")) directoryAt(resolved);
}

const unlinkat: SystemCall = (process, directory, name, flags) => {
  if (int(flags) & ~removesDirectory) throw new Failure("EINVAL");
  const { files } = process;
  const isRmdir = int(flags) === removesDirectory;
  const errors = isRmdir ? refusals.rmdir : refusals.unlink;
  const resolved = existing(changeablePath(process, directory, name, errors));

  if (isRmdir) {
    files.withHost((host) => host.removeDirectory(directoryAt(resolved)));
  } else {
    if (resolved.entry.kind === "directory") throw new Failure("EISDIR");
    files.withHost((host) => host.remove(resolved.path));
  }
  files.moved(resolved.path);
  return 0;
};

const renameat2: SystemCall = (process, fromDir, from, toDir, to, flags) => {
  if (int(flags) !== 0) throw notServed("the flags of renameat2", "EINVAL");

  const { files } = process;
  const source = existing(
    changeablePath(process, fromDir, from, refusals.rename),
  );
  const target = changeablePath(process, toDir, to, refusals.rename);
  checkSlash(process, to, source);
  if (textOf(source.path) === textOf(target.path)) return 0;

  files.withHost((host) => host.rename(source.path, target.path));
  files.moved(source.path, target.path);
  return 0;
};

const renameat: SystemCall = (process, fromDir, from, toDir, to) =>
  renameat2(process, fromDir, from, toDir, to, 0n);

/** The position in a directory counts names. They are sorted, so that the host's order does not show. */
const getdents64: SystemCall = (process, descriptor, result, capacity) => {
  const { files } = process;
  const file = fileOf(process, descriptor);
  if (file.kind !== "directory") throw new Failure("ENOTDIR");

  const path = directoryAt(files.find(files.pathOf(file.inode), ".", true));
  if (!file.names || file.position === 0)
    file.names = [
      ".",
      "..",
      ...files.withHost((host) => host.list(path)).sort(),
    ];

  let total = 0;
  while (file.position < file.names.length) {
    const name = file.names[file.position] as string;
    const record = recordOf(files, path, name, file.position + 1);
    if (total + record.length > int(capacity)) {
      if (total === 0) throw new Failure("EINVAL");
      break;
    }
    total += put(process, result + BigInt(total), record);
    file.position++;
  }
  return total;
};

/** A `linux_dirent64`, or no bytes if the name has gone since the directory was listed. */
function recordOf(
  files: FileTree,
  directory: Path,
  name: string,
  next: number,
): Uint8Array {
  const isAboveRoot = name === ".." && directory.length === 0;
  const sought = isAboveRoot ? "." : name;
  const { path, entry } = files.find(directory, sought, false);
  if (!entry) return new Uint8Array();

  const text = cString(name);
  const size = alignUp(nameOffset + text.length, 8);
  // biome-ignore format: a table
  const record = structure(size, [
    [0,  8, files.inodeOf(path)],     // d_ino
    [8,  8, next],                    // d_off
    [16, 2, size],                    // d_reclen
    [18, 1, modes[entry.kind] >> 12], // d_type
  ]);
  record.set(text, nameOffset);
  return record;
}

export const directoryCalls: CallTable = [
  [17, getcwd],
  [34, mkdirat],
  [35, unlinkat],
  [38, renameat],
  [49, chdir],
  [61, getdents64],
  [276, renameat2],
];

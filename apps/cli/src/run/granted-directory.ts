/**
 * One directory of the host, as a program's file system. The simulator walks `..`
 * and links itself and refuses those that lead out, so nothing here follows a link.
 */
import {
  closeSync,
  constants,
  fstatSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  renameSync,
  rmdirSync,
  statSync,
  unlinkSync,
  writeSync,
} from "node:fs";
import { basename, isAbsolute, join, relative, sep } from "node:path";
import type { Tuning } from "@linx/toolchain/run";
import { attempt } from "../host/files.ts";

type FileSystem = NonNullable<Tuning["fileSystem"]>;
type Entry = ReturnType<FileSystem["entry"]>;
type HostFile = ReturnType<FileSystem["open"]>;
type OpenMode = Parameters<FileSystem["open"]>[1];

export function grantDirectory(directory?: string): FileSystem | undefined {
  if (directory === undefined) return undefined;

  const root = rootOf(directory);
  const at = (names: readonly string[]): string =>
    join(root, ...names.map(plainName));

  return {
    entry: (path) => entryAt(at(path), root),
    list: (path) => readdirSync(at(path)),
    open: (path, mode) => hostFile(openSync(at(path), flagsOf(mode))),
    rename: (from, to) => renameSync(at(from), at(to)),
    remove: (path) => unlinkSync(at(path)),
    makeDirectory: (path) => mkdirSync(at(path)),
    removeDirectory: (path) => rmdirSync(at(path)),
  };
}

function rootOf(directory: string): string {
  return attempt(`give the program \`${directory}\``, () => {
    if (!statSync(directory).isDirectory()) throw new Error("not a directory");
    return realpathSync(directory);
  });
}

/** Refuses a guest name that the host would split, such as `a\b` on Windows. */
function plainName(name: string): string {
  if (basename(name) === name) return name;
  throw Object.assign(new Error(name), { code: "EINVAL" });
}

function entryAt(path: string, root: string): Entry {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isFile()) return { kind: "file", size: stats.size };
  if (stats.isSymbolicLink())
    return { kind: "link", target: asSeenFrom(root, readlinkSync(path)) };
  return { kind: stats.isDirectory() ? "directory" : "special" };
}

/** A link's target as a guest path. An absolute one outside the root becomes `/..`, hiding the host's path. */
function asSeenFrom(root: string, target: string): string {
  if (!isAbsolute(target)) return target.replaceAll(sep, "/");

  const inside = relative(root, target);
  const names = inside.split(sep);
  return names[0] === ".." || isAbsolute(inside)
    ? "/.."
    : `/${names.join("/")}`;
}

function flagsOf({ reads, writes, creates, truncates }: OpenMode): number {
  const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_TRUNC, O_NOFOLLOW } =
    constants;
  const writing = reads ? O_RDWR : O_WRONLY;
  return (
    (writes ? writing : O_RDONLY) |
    (creates ? O_CREAT : 0) |
    (truncates ? O_TRUNC : 0) |
    O_NOFOLLOW
  );
}

function hostFile(descriptor: number): HostFile {
  const size = (): number => fstatSync(descriptor).size;

  return {
    read(position, limit) {
      const length = Math.max(0, Math.min(limit, size() - position));
      const buffer = Buffer.allocUnsafe(length);
      return buffer.subarray(
        0,
        readSync(descriptor, buffer, 0, length, position),
      );
    },
    write: (position, bytes) =>
      writeSync(descriptor, bytes, 0, bytes.length, position),
    size,
    resize: (length) => ftruncateSync(descriptor, length),
    close: () => closeSync(descriptor),
  };
}

/** How a system call finds the file that it names. */
import { Failure } from "../errors.ts";
import type { Entry, Path } from "../file-system.ts";
import type { ResolvedPath } from "../file-tree.ts";
import type { Process } from "../process.ts";
import { fileOf, int } from "./parameters.ts";

/** AT_FDCWD. */
export const workingDirectory = -100n;

const maxPathBytes = 4096;

export function pathAt({ memory }: Process, address: bigint): string {
  const bytes = memory.string(address, maxPathBytes);
  if (bytes.length === maxPathBytes) throw new Failure("ENAMETOOLONG");

  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(
      bytes,
    );
  } catch {
    throw new Failure("EILSEQ");
  }
}

/** A relative path starts at the directory with this descriptor. */
export function resolvePath(
  process: Process,
  directory: bigint,
  text: string,
  followsLink: boolean,
): ResolvedPath {
  const from = text.startsWith("/") ? [] : pathOfDirectory(process, directory);
  return process.files.find(from, text, followsLink);
}

/** For a name that a call creates, moves or removes. A last link is never followed, even before a slash. */
export function resolveName(
  process: Process,
  directory: bigint,
  address: bigint,
): ResolvedPath {
  const text = pathAt(process, address).replace(/([^/])\/+$/, "$1");
  return resolvePath(process, directory, text, false);
}

export function existing({ path, entry }: ResolvedPath): {
  path: Path;
  entry: Entry;
} {
  if (!entry) throw new Failure("ENOENT");
  return { path, entry };
}

function pathOfDirectory(process: Process, descriptor: bigint): Path {
  if (int(descriptor) === int(workingDirectory))
    return process.files.workingDirectory;

  const file = fileOf(process, descriptor);
  if (file.kind !== "directory") throw new Failure("ENOTDIR");
  return process.files.pathOf(file.inode);
}

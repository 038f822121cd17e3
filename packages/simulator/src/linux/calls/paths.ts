/** How a system call finds the file that it names. */
import type { Machine } from "../../state/machine.ts";
import { Failure } from "../errors.ts";
import type { Entry, Path } from "../file-system.ts";
import type { Place } from "../file-tree.ts";
import { fileOf, int } from "./parameters.ts";

/** AT_FDCWD. */
export const workingDirectory = -100n;

const maxPathBytes = 4096;

export function pathAt({ memory }: Machine, address: bigint): string {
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
export function placeOf(
  machine: Machine,
  directory: bigint,
  address: bigint,
  followsLink: boolean,
): Place {
  return find(machine, directory, pathAt(machine, address), followsLink);
}

/** The name that a call makes, moves or removes. Not even a slash after it follows a link. */
export function placeOfName(
  machine: Machine,
  directory: bigint,
  address: bigint,
): Place {
  const text = pathAt(machine, address).replace(/([^/])\/+$/, "$1");
  return find(machine, directory, text, false);
}

function find(
  machine: Machine,
  directory: bigint,
  text: string,
  followsLink: boolean,
): Place {
  const from = text.startsWith("/") ? [] : pathOfDirectory(machine, directory);
  return machine.process.files.find(from, text, followsLink);
}

export function existing({ path, entry }: Place): { path: Path; entry: Entry } {
  if (!entry) throw new Failure("ENOENT");
  return { path, entry };
}

function pathOfDirectory(machine: Machine, descriptor: bigint): Path {
  if (int(descriptor) === int(workingDirectory))
    return machine.process.files.workingDirectory;

  const file = fileOf(machine, descriptor);
  if (file.kind !== "directory") throw new Failure("ENOTDIR");
  return machine.process.files.pathOf(file.inode);
}

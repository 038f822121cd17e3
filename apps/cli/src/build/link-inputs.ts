/** The libraries and scripts of a link, and the flags that name them. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { InputFile } from "@linx/toolchain";
import { FileError, readInput } from "../host/files.ts";
import type { Flags } from "./flags.ts";

/** Flags that act at their position among the files, and so are passed on as operands. */
export const positionalFlags = /^--(?:library=|(?:no-)?whole-archive$)/;
const library = "--library=";
const whole = "--whole-archive";

/** Keeps a file named like a positional flag from being read as one. */
export function asFileOperand(path: string): string {
  return positionalFlags.test(path) ? `./${path}` : path;
}

/** The files that the operands name, with each `-l` found. */
export function findOperands(
  operands: readonly string[],
  { libraryPath = [] }: Flags,
): { path: string; wholeArchive: boolean }[] {
  let wholeArchive = false;
  return operands.flatMap((operand) => {
    if (operand === whole || operand === "--no-whole-archive") {
      wholeArchive = operand === whole;
      return [];
    }

    const path = operand.startsWith(library)
      ? findLibrary(operand.slice(library.length), libraryPath)
      : operand;
    return { path, wholeArchive };
  });
}

/** `-l:FILE` gives the whole name. */
function findLibrary(name: string, folders: readonly string[]): string {
  const file = name.startsWith(":") ? name.slice(1) : `lib${name}.a`;
  const path = folders.map((folder) => join(folder, file)).find(existsSync);
  if (path !== undefined) return path;

  const where =
    folders.length > 0 ? `in ${folders.join(", ")}` : "for want of a folder";
  throw new FileError(`cannot find ${file} for -l${name} ${where}`, {
    help:
      name === "c" || name === "m"
        ? "the runtime library is linked with no flag"
        : "`-L FOLDER` says where to search",
  });
}

export function readScripts(flags: Flags): InputFile[] {
  const { Ttext } = flags;
  if (Ttext === undefined) return findScripts(flags).map(readInput);

  // The empty output sections take the same input sections as in the default layout.
  const contents = `SECTIONS {
  .text ${Ttext} : { }
  . = ALIGN(4096);
  .rodata : { }
  . = ALIGN(4096);
  .data : { }
}`;
  return [{ name: "-Ttext", contents }];
}

/** A script is sought in the current folder first. */
function findScripts({ script = [], libraryPath = [] }: Flags): string[] {
  return script.map((name) => {
    const elsewhere = libraryPath.map((folder) => join(folder, name));
    return [name, ...elsewhere].find(existsSync) ?? name;
  });
}

/** All the files that a command names, none of which it may overwrite. */
export function inputPathsOf(
  operands: readonly string[],
  flags: Flags,
): string[] {
  const files = findOperands(operands, flags).map(({ path }) => path);
  return [...files, ...findScripts(flags)];
}

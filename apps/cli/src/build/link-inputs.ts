/** The libraries and scripts of a link, and the flags that name them. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { SourceFile } from "@linx/diagnostics";
import { parseScript } from "@linx/parser";
import type { InputFile } from "@linx/toolchain";
import {
  FileError,
  isRegularFile,
  readBytes,
  readInput,
} from "../host/files.ts";
import type { Flags } from "./flags.ts";

/** Flags that act at their position among the files, and so are passed on as operands. */
export const positionalFlags =
  /^--(?:library=|(?:no-)?whole-archive$|(?:push|pop)-state$)/;
const library = "--library=";

/** Keeps a file named like a positional flag from being read as one. */
export function asFileOperand(path: string): string {
  return positionalFlags.test(path) ? `./${path}` : path;
}

/** The files that the operands name, with each `-l` found. */
export function findOperands(
  operands: readonly string[],
  flags: Flags,
): { path: string; wholeArchive: boolean }[] {
  let wholeArchive = false;
  const saved: boolean[] = [];
  let folders: string[] | undefined;
  return operands.flatMap((operand) => {
    switch (operand) {
      case "--whole-archive":
      case "--no-whole-archive":
        wholeArchive = operand === "--whole-archive";
        return [];
      case "--push-state":
        saved.push(wholeArchive);
        return [];
      case "--pop-state":
        wholeArchive = saved.pop() ?? wholeArchive;
        return [];
    }

    if (!operand.startsWith(library)) return { path: operand, wholeArchive };

    folders ??= foldersOf(flags, findScripts(flags).flatMap(searchFoldersOf));
    const path = findLibrary(operand.slice(library.length), folders);
    return { path, wholeArchive };
  });
}

/** What a script's `SEARCH_DIR` commands name. A pipe can be read only once, and that is for the link. */
function searchFoldersOf(path: string): string[] {
  if (!isRegularFile(path)) return [];

  const text = new TextDecoder().decode(readBytes(path));
  const parsed = parseScript(new SourceFile(path, text));
  if ("problem" in parsed) return [];
  return parsed.commands.flatMap((command) =>
    command.kind === "directive" && command.name === "SEARCH_DIR"
      ? command.words.map((word) => word.text)
      : [],
  );
}

/** Those of `-L`, and then the others. */
function foldersOf(
  { libraryPath = [], sysroot = "" }: Flags,
  others: readonly string[] = [],
): string[] {
  return [...libraryPath, ...others].map((folder) =>
    folder.replace(/^(?:=|\$SYSROOT)/, () => sysroot),
  );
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

/** A `--defsym` that is no number is an assignment, ahead of the scripts. */
export function readScripts(flags: Flags): InputFile[] {
  const assignments = Object.entries(flags.defsym ?? {})
    .filter(([, value]) => typeof value === "string")
    .map(([name, value]) => ({
      name: "--defsym",
      contents: `"${name}" = ${value};`,
    }));
  return [...assignments, ...readLayout(flags)];
}

function readLayout(flags: Flags): InputFile[] {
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
function findScripts(flags: Flags): string[] {
  return (flags.script ?? []).map((name) => {
    const elsewhere = foldersOf(flags).map((folder) => join(folder, name));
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

/** The libraries and scripts of a link, and the flags that name them. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { FileError } from "./files.ts";

export interface LinkFlags {
  readonly libraryPath?: readonly string[];
  readonly script?: readonly string[];
}

function append(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

export function withLibraryFlags(command: Command): Command {
  return command
    .option("-L, --library-path <folder>", "search here for -l and -T", append)
    .option("-l, --library <name>", "link what is needed of libNAME.a")
    .option("--whole-archive", "link every member of the archives that follow")
    .option("--no-whole-archive", "end that");
}

export function withLayoutFlags(command: Command): Command {
  return command
    .option(
      "-T, --script <file>",
      "lay the program out by a linker script",
      append,
    )
    .option("--gc-sections", "leave out the sections that nothing reaches")
    .option("--no-fold", "keep every copy of identical separated bodies");
}

/** No path has this character. It makes a flag pass for a file, and so keep its place among them. */
const disguise = "\0";
const whole = `${disguise}--whole-archive`;
const notWhole = `${disguise}--no-whole-archive`;
const library = `${disguise}-l`;

/** Every link is static, and searches all archives as one group. */
const needless = /^(--?(start-group|end-group|static|Bstatic)|-[()])$/;

/** GNU's long flags with one dash. `-Ttext` is then unknown, and not taken for a script. */
const singleDash =
  /^-(Map|Ttext|Tdata|Tbss|gc-sections|(no-)?whole-archive)([-=]|$)/;

/** Rewrites the words of `ld`, `run` or `check` to what Commander can take. */
export function asLinkWords(words: readonly string[]): string[] {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const rewritten: string[] = [];

  for (let at = 0; at < end; at++) {
    const given = words[at] ?? "";
    const word = singleDash.test(given) ? `-${given}` : given;
    const [, attached] = /^(?:-l|--library=)(.+)$/.exec(word) ?? [];

    if (attached) rewritten.push(library + attached);
    else if (/^(-l|--library)$/.test(word) && at + 1 < end)
      rewritten.push(library + words[++at]);
    else if (/^--(no-)?whole-archive$/.test(word))
      rewritten.push(disguise + word);
    else if (!needless.test(word)) rewritten.push(word);
  }
  return [...rewritten, ...words.slice(end)];
}

export interface Operand {
  readonly path: string;
  readonly wholeArchive: boolean;
}

/** The files that the operands name, with each `-l` found. */
export function findOperands(
  operands: readonly string[],
  { libraryPath = [] }: LinkFlags,
): Operand[] {
  let wholeArchive = false;
  return operands.flatMap((operand) => {
    if (operand === whole || operand === notWhole) {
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

/** A script is sought in the current folder first. */
export function findScripts({
  script = [],
  libraryPath = [],
}: LinkFlags): string[] {
  return script.map((name) => {
    const elsewhere = libraryPath.map((folder) => join(folder, name));
    return [name, ...elsewhere].find(existsSync) ?? name;
  });
}

/** All the files that a command names, none of which it may overwrite. */
export function inputPathsOf(
  operands: readonly string[],
  flags: LinkFlags,
): string[] {
  const files = findOperands(operands, flags).map(({ path }) => path);
  return [...files, ...findScripts(flags)];
}

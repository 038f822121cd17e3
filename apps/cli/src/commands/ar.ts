/** `linx ar`, whose operations are spelt as GNU ar spells them. */

import type { Command } from "commander";
import { operations } from "../build/archiver.ts";
import type { Invocation } from "./definition.ts";

/** An archive is always made if need be, indexed and deterministic, and a thin one knows its members by path. */
const idleModifiers = "csSuDP";
const modifiers = `${idleModifiers}abiTv`;

const help = `
Operations:
  r  add files, in place of members of the same name
  q  add files at the end
  d  delete members
  m  move members to the end
  t  list members
  p  print the contents of members
  x  extract members into the current folder
  s  only write the index again

Modifiers:
  a, b  with r or m: after or before the member that is named ahead of the archive
  T     make a thin archive, which holds only the paths of its members (also --thin)
  v     name each member as it is handled
  c, s, S, u, D and P change nothing

Example:
  linx ar rcs libkernels.a saxpy.o gemm.o`;

export function defineAr({ linx }: Invocation): void {
  linx
    .command("ar")
    .description("make, list or extract an archive of objects")
    .usage("<operation> <archive> [file...]")
    .argument("<word...>")
    .allowUnknownOption()
    .addHelpText("after", help)
    .action((words: string[], _, command) => perform(words, command));
}

function perform(words: readonly string[], command: Command): void {
  // `rcs`, `-rcs` and `-r -c -s` are one.
  const split = words.findIndex((word, at) => at > 0 && !word.startsWith("-"));
  const operands = split < 0 ? [] : words.slice(split);
  const flags = words
    .slice(0, words.length - operands.length)
    .map((flag) => (flag === "--thin" ? "T" : flag));
  const letters = flags.flatMap((flag) => [...flag.replace(/^-/, "")]);

  const side = letters.findLast((letter) => "abi".includes(letter));
  const anchor = side && {
    name: operands.shift() ?? "",
    isAfter: side === "a",
  };
  const [path, ...names] = operands;
  if (path === undefined)
    command.error("error: name an operation and an archive");

  const unknown =
    flags.find((flag) => flag.startsWith("--")) ??
    letters.find(
      (letter) => !operations[letter] && !modifiers.includes(letter),
    );
  if (unknown)
    command.error(`error: \`${unknown}\` is not supported by linx ar`);

  const [chosen = letters.find((letter) => letter === "s"), another] = new Set(
    letters.filter((letter) => !modifiers.includes(letter)),
  );
  const operation = operations[chosen ?? ""];
  if (!operation || another)
    command.error("error: give one of r, q, d, m, t, p, x and s");
  if (side && chosen !== "r" && chosen !== "m")
    command.error(`error: \`${side}\` goes only with r and m`);

  operation({
    path,
    names,
    anchor: anchor || undefined,
    asksThin: letters.includes("T"),
    isVerbose: letters.includes("v"),
  });
}

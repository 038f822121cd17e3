/** `linx ar`, whose operations are spelt as GNU ar spells them. */

import { existsSync, lstatSync } from "node:fs";
import { basename } from "node:path";
import { type Member, readArchive, writeArchive } from "@linx/elf";
import type { Command } from "commander";
import { FileError, readBytes, writeOutputs } from "../host/files.ts";
import { write } from "../host/terminal.ts";
import type { Invocation } from "./definition.ts";

interface Request {
  readonly path: string;
  /** Files to add, or the names of members. */
  readonly names: readonly string[];
  readonly isVerbose: boolean;
}

const operations: Readonly<Record<string, (request: Request) => void>> = {
  r: (request) => add(request, true),
  q: (request) => add(request, false),
  d: remove,
  t: list,
  x: extract,
  s: ({ path }) => save(path, open(path), []),
};

/** Only `v` changes anything: an archive is always made if need be, indexed and deterministic. */
const modifiers = "csuDv";

const maxNameBytes = 255;

const help = `
Operations:
  r  add files, in place of members of the same name
  q  add files at the end
  d  delete members
  t  list members
  x  extract members into the current folder
  s  only write the index again

With v, each member is named as it is handled. c, s, u and D change nothing.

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
  const [path, ...names] = split < 0 ? [] : words.slice(split);
  if (path === undefined)
    command.error("error: name an operation and an archive");

  const flags = words.slice(0, split);
  const letters = flags.flatMap((flag) => [...flag.replace(/^-/, "")]);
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
    command.error("error: give one of r, q, d, t, x and s");

  operation({ path, names, isVerbose: letters.includes("v") });
}

function open(path: string): readonly Member[] {
  const result = readArchive(readBytes(path));
  if ("archive" in result) return result.archive.members;
  throw new FileError(`cannot read ${path}: ${result.error}`, {
    code: "input",
  });
}

function save(
  path: string,
  members: readonly Member[],
  inputs: readonly string[],
): void {
  const result = writeArchive(members);
  if ("error" in result)
    throw new FileError(`cannot write ${path}: ${result.error}`, {
      code: "input",
    });
  writeOutputs([{ path, bytes: result.bytes }], inputs);
}

function print(lines: readonly string[]): void {
  write("stdout", lines.map((line) => `${line}\n`).join(""));
}

/** Each old member is replaced at most once, so `a/x.o` and `b/x.o` both get in. */
function add({ path, names, isVerbose }: Request, replaces: boolean): void {
  const members = existsSync(path) ? [...open(path)] : [];
  const replaceable = new Map<string, number[]>();
  for (const [at, { name }] of replaces ? members.entries() : [])
    replaceable.set(name, [...(replaceable.get(name) ?? []), at]);

  const log = names.map((file) => {
    const name = basename(file);
    const at = replaceable.get(name)?.shift();
    members[at ?? members.length] = { name, bytes: readBytes(file) };
    return `${at === undefined ? "a" : "r"} - ${file}`;
  });

  save(path, members, names);
  if (isVerbose) print(log);
}

/** The members that a request names. With no names, that is all of them. */
function pick(members: readonly Member[], { path, names }: Request): Member[] {
  const wanted = new Set(names.map((name) => basename(name)));
  const picked = members.filter(
    ({ name }) => wanted.size === 0 || wanted.has(name),
  );

  for (const { name } of picked) wanted.delete(name);
  const [missing] = wanted;
  if (missing !== undefined)
    throw new FileError(`${path} has no member ${missing}`);
  return picked;
}

function remove(request: Request): void {
  const members = open(request.path);
  const removed = new Set(
    request.names.length > 0 ? pick(members, request) : [],
  );

  const kept = members.filter((member) => !removed.has(member));
  save(request.path, kept, []);
  if (request.isVerbose) print([...removed].map(({ name }) => `d - ${name}`));
}

function list(request: Request): void {
  print(
    pick(open(request.path), request).map(({ name, bytes }) =>
      request.isVerbose ? `${`${bytes.length}`.padStart(10)} ${name}` : name,
    ),
  );
}

/** Of two members with one name, the later is written. */
function extract(request: Request): void {
  const members = pick(open(request.path), request);
  const files = new Map(
    members.map(({ name, bytes }) => [name, { path: name, bytes }]),
  );

  for (const name of files.keys()) checkExtraction(name);
  writeOutputs([...files.values()], [request.path]);
  if (request.isVerbose) print(members.map(({ name }) => `x - ${name}`));
}

/** Refuses to write outside the current folder, through a path in the name or an existing symbolic link. */
function checkExtraction(name: string): void {
  const refuse = (reason: string): FileError =>
    new FileError(`cannot extract ${JSON.stringify(name)}: ${reason}`);

  if (/[/\\:\0]|^\.{0,2}$/.test(name) || Buffer.byteLength(name) > maxNameBytes)
    throw refuse("it is not the name of a file in the current folder");
  if (lstatSync(name, { throwIfNoEntry: false })?.isFile() === false)
    throw refuse("a link, a folder or a device of that name is in the way");
}

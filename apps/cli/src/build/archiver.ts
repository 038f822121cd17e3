/** What `linx ar` does, once its flags are read. */

import { existsSync, lstatSync, realpathSync } from "node:fs";
import {
  basename,
  dirname,
  isAbsolute,
  join,
  relative,
  resolve,
} from "node:path";
import { groupBy } from "@linx/diagnostics";
import {
  type Archive,
  isArchive,
  type Member,
  readArchive,
  writeArchive,
} from "@linx/elf";
import { attempt, FileError, isRegularFile, readBytes } from "../host/files.ts";
import { writeOutputs } from "../host/outputs.ts";
import { write } from "../host/terminal.ts";

export interface Request {
  readonly path: string;
  /** Files to add, or the names of members. */
  readonly names: readonly string[];
  /** The member beside which others go. */
  readonly anchor?: { readonly name: string; readonly isAfter: boolean };
  readonly asksThin: boolean;
  readonly isVerbose: boolean;
}

export const operations: Readonly<Record<string, (request: Request) => void>> =
  {
    r: (request) => add(request, true),
    q: (request) => add(request, false),
    d: remove,
    m: move,
    t: list,
    p: printContents,
    x: extract,
    s: ({ path }) => new ArchiveFile(path).save(),
  };

const maxNameBytes = 255;

class ArchiveFile {
  readonly path: string;
  readonly isThin: boolean;
  members: Member[];

  constructor(path: string, { isThin, members }: Archive = open(path)) {
    this.path = path;
    this.isThin = isThin;
    this.members = [...members];
  }

  /** The name that a file has as a member. */
  nameFor(file: string): string {
    if (!this.isThin) return basename(file);
    if (isAbsolute(file)) return file;

    // The system follows a symbolic link before it reads a `..`.
    const folder = attempt(`write ${this.path}`, () =>
      realpathSync(dirname(this.path)),
    );
    return relative(folder, resolve(file));
  }

  /** The name that people know a member by. */
  labelOf({ name }: Member): string {
    return this.isThin && !isAbsolute(name)
      ? join(dirname(this.path), name)
      : name;
  }

  /** For each file in turn, the first member of its name that no earlier file has matched. */
  match(files: readonly string[]): (Member | undefined)[] {
    const byName = groupBy(this.members.toReversed(), ({ name }) => name);
    return files.map((file) => byName.get(this.nameFor(file))?.pop());
  }

  /** The members that are named, which must exist. */
  find(names: readonly string[]): Member[] {
    return this.match(names).map((member, at) => {
      if (member) return member;
      throw new FileError(`${this.path} has no member ${names[at]}`);
    });
  }

  /** At the end, or beside the anchor. As in GNU ar each goes there in turn, so those after it end up in reverse. */
  insert(members: readonly Member[], anchor: Request["anchor"]): void {
    const [beside] = this.find(anchor ? [anchor.name] : []);
    const at = beside
      ? this.members.indexOf(beside) + Number(anchor?.isAfter)
      : this.members.length;
    const moved = new Set(members);
    const stays = (member: Member): boolean => !moved.has(member);
    this.members = [
      ...this.members.slice(0, at).filter(stays),
      ...(anchor?.isAfter ? members.toReversed() : members),
      ...this.members.slice(at).filter(stays),
    ];
  }

  save(inputs: readonly string[] = []): void {
    const { path } = this;
    const result = writeArchive(this.members, this.isThin);
    if ("error" in result)
      throw new FileError(`cannot write ${path}: ${result.error}`, {
        code: "input",
      });
    writeOutputs([{ path, bytes: result.bytes }], inputs);
  }
}

function open(path: string): Archive {
  const result = readArchive(readBytes(path), (name) => {
    const file = isAbsolute(name) ? name : `${dirname(path)}/${name}`;
    return isRegularFile(file) ? readBytes(file) : undefined;
  });
  if ("archive" in result) return result.archive;
  throw new FileError(`cannot read ${path}: ${result.error}`, {
    code: "input",
  });
}

function print(lines: readonly string[]): void {
  write("stdout", lines.map((line) => `${line}\n`).join(""));
}

/** Each old member is replaced at most once, so `a/x.o` and `b/x.o` both get in. */
function add(request: Request, replaces: boolean): void {
  const { path, asksThin, anchor } = request;
  const empty = { isThin: asksThin, members: [] };
  const archive = new ArchiveFile(path, existsSync(path) ? undefined : empty);
  if (asksThin && !archive.isThin)
    throw new FileError(`cannot make ${path} thin, as it holds its members`);

  const files = archive.isThin ? request.names.flatMap(flatten) : request.names;
  const old = replaces ? archive.match(files) : [];
  const added = files.map((file) => ({
    name: archive.nameFor(file),
    bytes: readBytes(file),
  }));

  const replacements = new Map(old.map((member, at) => [member, added[at]]));
  archive.members = archive.members.map(
    (member) => replacements.get(member) ?? member,
  );
  archive.insert(
    added.filter((_, at) => anchor || !old[at]),
    anchor,
  );
  archive.save(files);
  if (request.isVerbose)
    print(files.map((file, at) => `${old[at] ? "r" : "a"} - ${file}`));
}

/** A thin archive that is added to another gives its members. */
function flatten(file: string): string[] {
  if (!isArchive(readBytes(file))) return [file];

  const inner = new ArchiveFile(file);
  if (inner.isThin) return inner.members.map((member) => inner.labelOf(member));
  throw new FileError(
    `cannot add ${file} to a thin archive, as it is an archive that is not thin`,
  );
}

/** A name that no member has is passed over. */
function remove({ path, names, isVerbose }: Request): void {
  const archive = new ArchiveFile(path);
  const matched = archive.match(names);
  const removed = new Set(matched);
  archive.members = archive.members.filter((member) => !removed.has(member));
  archive.save();
  if (isVerbose)
    print(
      names.map((name, at) =>
        matched[at] ? `d - ${name}` : `no member is named ${name}`,
      ),
    );
}

function move({ path, names, anchor, isVerbose }: Request): void {
  const archive = new ArchiveFile(path);
  const moved = archive.find(names);
  archive.insert(moved, anchor);
  archive.save();
  if (isVerbose) print(names.map((name) => `m - ${name}`));
}

/** With no names, that is all of them. */
function pick(archive: ArchiveFile, names: readonly string[]): Member[] {
  return names.length > 0 ? archive.find(names) : archive.members;
}

function list({ path, names, isVerbose }: Request): void {
  const archive = new ArchiveFile(path);
  print(
    pick(archive, names).map((member) => {
      const size = isVerbose ? `${`${member.bytes.length}`.padStart(10)} ` : "";
      return size + archive.labelOf(member);
    }),
  );
}

function printContents({ path, names, isVerbose }: Request): void {
  const archive = new ArchiveFile(path);
  for (const member of pick(archive, names)) {
    if (isVerbose) print(["", `<${archive.labelOf(member)}>`, ""]);
    write("stdout", member.bytes);
  }
}

/** Of two members with one name, the later is written. */
function extract({ path, names, isVerbose }: Request): void {
  const archive = new ArchiveFile(path);
  if (archive.isThin)
    throw new FileError(
      `cannot extract from ${path}: a thin archive's members are files already`,
    );

  const members = pick(archive, names);
  const files = new Map(
    members.map(({ name, bytes }) => [name, { path: name, bytes }]),
  );

  for (const name of files.keys()) checkExtraction(name);
  writeOutputs([...files.values()], [path]);
  if (isVerbose) print(members.map(({ name }) => `x - ${name}`));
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

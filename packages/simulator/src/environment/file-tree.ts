/**
 * The files that a program can name. Their root is the directory that the user has
 * granted, and nothing leads out of it: a path is walked here, one name at a time,
 * with links replaced by their targets and `..` taken from the names walked so far.
 * The host is asked only about places that the walk has reached from the root.
 */
import { Failure, onHost } from "./errors.ts";
import type { Entry, FileSystem, Path } from "./file-system.ts";

export interface Place {
  readonly path: Path;
  /** Absent if only its directory exists. */
  readonly entry: Entry | undefined;
}

const maxLinks = 40;
/** The standard streams have the numbers below. */
const firstInode = 4;

export function textOf(path: Path): string {
  return `/${path.join("/")}`;
}

export class FileTree {
  workingDirectory: Path = [];

  readonly #host: FileSystem | undefined;
  readonly #inodes = new Map<string, number>();
  #nextInode = firstInode;

  constructor(host: FileSystem | undefined) {
    this.#host = host;
  }

  ask<Result>(action: (host: FileSystem) => Result): Result {
    const host = this.#host;
    if (host) return onHost(() => action(host));

    throw new Failure("ENOENT", {
      code: "file",
      message: "the program asks for a file, and has no directory",
      help: "`--dir DIRECTORY` lets it read and change the files there",
    });
  }

  /** `from` is walked too, as a link may have taken its place since it was found. */
  find(from: Path, text: string, followsLast: boolean): Place {
    if (text === "") throw new Failure("ENOENT");

    const ahead = [...(text.startsWith("/") ? [] : from), ...text.split("/")];
    let path: Path = [];
    let entry = this.ask((host) => host.entry(path));
    let links = 0;

    for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
      if (name === "" && !entry) continue;
      if (!entry) throw new Failure("ENOENT");
      if (entry.kind !== "directory") throw new Failure("ENOTDIR");
      if (name === "" || name === ".") continue;
      if (name === "..") {
        path = parentOf(path);
        continue;
      }

      const next = [...path, name];
      const found = this.ask((host) => host.entry(next));
      if (found?.kind === "link" && (followsLast || ahead.length > 0)) {
        if (++links > maxLinks) throw new Failure("ELOOP");
        if (found.target.startsWith("/")) path = [];
        ahead.unshift(...found.target.split("/"));
      } else {
        path = next;
        entry = found;
      }
    }
    return { path, entry };
  }

  /** Files are numbered as the program meets them, so that the host's numbers do not show. */
  inodeOf(path: Path): number {
    const inode = this.#inodes.get(textOf(path)) ?? this.#nextInode++;
    this.#inodes.set(textOf(path), inode);
    return inode;
  }

  /** What was at `from` is now at `to`, or gone. */
  moved(from: Path, to?: Path): void {
    const old = textOf(from);
    if (to) this.#inodes.delete(textOf(to));

    for (const [text, inode] of [...this.#inodes]) {
      if (text !== old && !text.startsWith(`${old}/`)) continue;
      this.#inodes.delete(text);
      if (to) this.#inodes.set(textOf(to) + text.slice(old.length), inode);
    }
  }
}

function parentOf(path: Path): Path {
  if (path.length > 0) return path.slice(0, -1);

  throw new Failure("EACCES", {
    code: "file",
    message: "the program asks for a file outside its directory",
    help: "neither `..` nor a symbolic link leads out of the directory of `--dir`",
  });
}

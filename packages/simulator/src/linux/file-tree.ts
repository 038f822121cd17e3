/**
 * Path resolution inside a sandbox. The root is the directory that the user has granted. A path is
 * walked here, one name at a time, with each link replaced by its target and `..` dropping the
 * last name walked. So `a/../../x` fails at its second `..`, and the host is never asked about
 * anything outside the root.
 */
import { getOrInsert } from "@linx/diagnostics";
import { Failure, onHost } from "./errors.ts";
import type { Entry, FileSystem, Path } from "./file-system.ts";

export interface ResolvedPath {
  readonly path: Path;
  /** Absent if only its directory exists. */
  readonly entry: Entry | undefined;
}

/** A node in the tree of the files that the program has met. Moving one moves all that is under it. */
interface KnownFile {
  name: string;
  /** Absent for the root, and for a file that is gone. */
  parent?: KnownFile;
  readonly children: Map<string, KnownFile>;
  inode?: number;
}

const maxLinks = 40;
/** The standard streams have the numbers below. */
const firstInode = 4;

export function textOf(path: Path): string {
  return `/${path.join("/")}`;
}

export class FileTree {
  readonly #host: FileSystem | undefined;
  #root: KnownFile = { name: "", children: new Map() };
  #byInode = new Map<number, KnownFile>();
  #nextInode = firstInode;
  /** Absent until the program first changes its directory. */
  #workingInode: number | undefined;

  constructor(host: FileSystem | undefined) {
    this.#host = host;
  }

  copy(): FileTree {
    const copy = new FileTree(this.#host);
    [copy.#root, copy.#byInode] = structuredClone([
      this.#root,
      this.#byInode,
    ] as const);
    copy.#nextInode = this.#nextInode;
    copy.#workingInode = this.#workingInode;
    return copy;
  }

  get workingDirectory(): Path {
    const inode = this.#workingInode;
    return inode === undefined ? [] : this.pathOf(inode);
  }

  set workingDirectory(path: Path) {
    this.#workingInode = this.inodeOf(path);
  }

  withHost<Result>(action: (host: FileSystem) => Result): Result {
    const host = this.#host;
    if (host) return onHost(() => action(host));

    throw new Failure("ENOENT", {
      code: "file",
      message: "the program asks for a file, and has no directory",
      help: "`--dir DIRECTORY` lets it read and change the files there",
    });
  }

  /** `from` is walked too, as a link may have replaced part of it since it was resolved. */
  find(from: Path, text: string, followsLast: boolean): ResolvedPath {
    if (text === "") throw new Failure("ENOENT");

    const ahead = [...(text.startsWith("/") ? [] : from), ...text.split("/")];
    let path: Path = [];
    let entry = this.withHost((host) => host.entry(path));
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
      const found = this.withHost((host) => host.entry(next));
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
    const file = this.#fileAt(path);
    file.inode ??= this.#nextInode++;
    this.#byInode.set(file.inode, file);
    return file.inode;
  }

  /** The present path of a file, after any renames. */
  pathOf(inode: number): Path {
    const names: string[] = [];
    let file = this.#byInode.get(inode);
    for (; file?.parent; file = file.parent) names.push(file.name);
    if (file !== this.#root) throw new Failure("ENOENT");
    return names.reverse();
  }

  /** What was at `from` is now at `to`, or gone. */
  moved(from: Path, to?: Path): void {
    const file = this.#fileAt(from);
    file.parent?.children.delete(file.name);
    file.parent = undefined;
    if (!to) {
      this.#byInode.delete(file.inode ?? 0);
      return;
    }

    this.moved(to);
    file.name = to.at(-1) as string;
    file.parent = this.#fileAt(to.slice(0, -1));
    file.parent.children.set(file.name, file);
  }

  #fileAt(path: Path): KnownFile {
    return path.reduce(
      (parent, name) =>
        getOrInsert(parent.children, name, () => ({
          name,
          parent,
          children: new Map(),
        })),
      this.#root,
    );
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

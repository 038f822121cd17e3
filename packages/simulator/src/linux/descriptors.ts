/** A program's open files, by their numbers. */
import { memoize } from "@linx/isa";
import { Failure, onHost } from "./errors.ts";
import type { HostFile } from "./file-system.ts";

// biome-ignore format: a table
export const openFlags = {
  writeOnly: 0o1, readWrite: 0o2, accessMode: 0o3,
  create: 0o100, exclusive: 0o200, truncate: 0o1000, append: 0o2000, nonBlocking: 0o4000,
  directory: 0o200000, noFollow: 0o400000, closeOnExec: 0o2000000, temporary: 0o20000000,
} as const;

/** 1 is standard output, and 2 standard error. */
export type Stream = 1 | 2;

type Source =
  | { readonly kind: "input" }
  | { readonly kind: "output"; readonly stream: Stream }
  | { readonly kind: "file"; readonly host: HostFile }
  /** `names` is the listing that is being read. */
  | { readonly kind: "directory"; names?: string[] };

/** Duplicates of a descriptor share one of these, and so its position. */
export type OpenFile = Source & {
  readonly inode: number;
  flags: number;
  position: number;
};

export interface Descriptor {
  readonly file: OpenFile;
  closesOnExec: boolean;
}

export const maxDescriptors = 1024;

export function isReadable(flags: number): boolean {
  return (flags & openFlags.accessMode) !== openFlags.writeOnly;
}

export function isWritable(flags: number): boolean {
  return (flags & openFlags.accessMode) !== 0;
}

export class Descriptors {
  #open = new Map<number, Descriptor>();

  constructor() {
    const flags = openFlags.writeOnly;
    this.set(0, { kind: "input", inode: 1, flags: 0, position: 0 });
    this.set(1, { kind: "output", stream: 1, inode: 2, flags, position: 0 });
    this.set(2, { kind: "output", stream: 2, inode: 3, flags, position: 0 });
  }

  /** The copy shares the host's files, but no position in them. */
  copy(): Descriptors {
    const copyOf = memoize((file: OpenFile): OpenFile => ({ ...file }));
    const copy = new Descriptors();
    copy.#open = new Map(
      Array.from(this.#open, ([number, { file, closesOnExec }]) => [
        number,
        { file: copyOf(file), closesOnExec },
      ]),
    );
    return copy;
  }

  get(number: number): Descriptor {
    const descriptor = this.#open.get(number);
    if (!descriptor) throw new Failure("EBADF");
    return descriptor;
  }

  lowestFree(from = 0): number {
    let number = from;
    while (this.#open.has(number)) number++;
    if (number >= maxDescriptors) throw new Failure("EMFILE");
    return number;
  }

  set(number: number, file: OpenFile, closesOnExec = false): number {
    if (this.#open.has(number)) this.close(number);
    this.#open.set(number, { file, closesOnExec });
    return number;
  }

  close(number: number): void {
    const { file } = this.get(number);
    this.#open.delete(number);

    const isShared = [...this.#open.values()].some(
      (other) => other.file === file,
    );
    if (file.kind === "file" && !isShared) onHost(() => file.host.close());
  }
}

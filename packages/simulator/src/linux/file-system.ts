/**
 * What a host provides so that a program can have files. An operation that fails
 * throws an error whose `code` is a POSIX name, such as `ENOENT`.
 */

/**
 * The names that lead from the root to an entry. None is `.` or `..`, and each but
 * the last has just been seen to be a directory, so a host follows no link.
 */
export type Path = readonly string[];

/** The target of a link is relative to its directory, or starts with `/` for the root. */
export type Entry =
  | { readonly kind: "file"; readonly size: number }
  | { readonly kind: "link"; readonly target: string }
  | { readonly kind: "directory" | "special" };

export interface OpenMode {
  readonly reads: boolean;
  readonly writes: boolean;
  readonly creates: boolean;
  readonly truncates: boolean;
}

export interface HostFile {
  /** Fewer than `limit` bytes only at the end of the file. */
  read(position: number, limit: number): Uint8Array;
  write(position: number, bytes: Uint8Array): number;
  size(): number;
  resize(size: number): void;
  close(): void;
}

export interface FileSystem {
  entry(path: Path): Entry | undefined;
  list(path: Path): string[];
  open(path: Path, mode: OpenMode): HostFile;
  rename(from: Path, to: Path): void;
  remove(path: Path): void;
  makeDirectory(path: Path): void;
  removeDirectory(path: Path): void;
}

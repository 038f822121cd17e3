import { getOrInsert, type SourceFile } from "@linx/diagnostics";
import { decodeFile, type HostFile, type Includer } from "./files.ts";

/** Asks the host for each file once, however often a repetition names it. */
export class IncludeCache {
  readonly #include: Includer | undefined;
  readonly #found = new Map<string, HostFile | undefined>();
  readonly #decoded = new Map<string, SourceFile>();

  constructor(include: Includer | undefined) {
    this.#include = include;
  }

  get hasHost(): boolean {
    return this.#include !== undefined;
  }

  find(path: string, from: string): HostFile | undefined {
    const key = `${from}\0${path}`;
    if (!this.#found.has(key))
      this.#found.set(key, this.#include?.(path, from));
    return this.#found.get(key);
  }

  decode(found: HostFile): SourceFile {
    return getOrInsert(this.#decoded, found.name, () => decodeFile(found));
  }
}

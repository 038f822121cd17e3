/** An output that is too long to buffer. It goes to a temporary file, which `close` renames. */
import {
  closeSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { attempt, FileError } from "./files.ts";
import { writeTo } from "./terminal.ts";

export class StreamedFile {
  readonly #path: string;
  readonly #descriptor: number;
  /** Absent for a device or a pipe, which renaming would replace. */
  readonly #staged?: { readonly temporary: string; readonly target: string };

  constructor(path: string) {
    this.#path = path;
    try {
      const existing = statSync(path, { throwIfNoEntry: false });
      if (!existing || existing.isFile()) {
        const target = existing ? realpathSync(path) : path;
        const temporary = `${target}.${process.pid}.tmp`;
        this.#staged = { temporary, target };
        process.once("exit", () => rmSync(temporary, { force: true }));
      }
      this.#descriptor = openSync(this.#staged?.temporary ?? path, "w");
    } catch (error) {
      throw FileError.of(`write ${path}`, error);
    }
  }

  write(text: string): void {
    writeTo(this.#descriptor, this.#path, text);
  }

  close(): void {
    const staged = this.#staged;
    attempt(`write ${this.#path}`, () => {
      closeSync(this.#descriptor);
      if (staged) renameSync(staged.temporary, staged.target);
    });
  }
}

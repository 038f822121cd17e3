/**
 * An output that is too long to buffer. It grows in a file that has no name, which vanishes however
 * the process ends, and `close` writes that out as any other output. A device or a pipe is written at once.
 */
import { closeSync, openSync, readSync, unlinkSync } from "node:fs";
import { attempt, targetOf } from "./files.ts";
import { isReplaceable, temporaryBeside, writeOutputs } from "./outputs.ts";
import { writeTo } from "./terminal.ts";

const pieceSize = 1 << 20;

export class StreamedFile {
  readonly #path: string;
  readonly #isSpooled: boolean;
  readonly #descriptor: number;

  constructor(path: string) {
    this.#path = path;
    this.#isSpooled = attempt(`write ${path}`, () => isReplaceable(path));
    this.#descriptor = attempt(`write ${path}`, () =>
      this.#isSpooled ? openSpool(targetOf(path)) : openSync(path, "w"),
    );
  }

  write(text: string): void {
    writeTo(this.#descriptor, this.#path, text);
  }

  close(): void {
    if (this.#isSpooled)
      writeOutputs([{ path: this.#path, bytes: this.#pieces() }], []);
    closeSync(this.#descriptor);
  }

  *#pieces(): Generator<Uint8Array> {
    const buffer = new Uint8Array(pieceSize);
    for (let position = 0; ; ) {
      const length = readSync(this.#descriptor, buffer, { position });
      if (length === 0) return;
      yield buffer.subarray(0, length);
      position += length;
    }
  }
}

/** Beside the target, since the folder for temporary files may be small. */
function openSpool(target: string): number {
  const path = temporaryBeside(target);
  const descriptor = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return descriptor;
}

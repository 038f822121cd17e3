import { readSync } from "node:fs";
import { FileError } from "../host/files.ts";

/** Unbuffered, so that what the program does not ask for is left to the next process that reads. */
export function readStandardInput(limit: number): Uint8Array {
  const buffer = Buffer.allocUnsafe(limit);
  for (;;) {
    try {
      return buffer.subarray(0, readSync(0, buffer));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return new Uint8Array();
      if (code !== "EAGAIN") throw FileError.of("read standard input", error);
      pause();
    }
  }
}

/** Sleeps between polls of a non-blocking descriptor. */
function pause(): void {
  const milliseconds = 5;
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

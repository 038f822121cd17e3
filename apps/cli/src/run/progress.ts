/** One line on a terminal that says how far a long run has come. */
import { numberText } from "@linx/diagnostics";
import type { Progress } from "@linx/toolchain";
import { type Stream, write } from "../host/terminal.ts";

/** In milliseconds. */
const firstAfter = 1000;
const interval = 200;

export class ProgressLine {
  #due = firstAfter;
  #shown = "";
  readonly #isLineOpen = { stdout: false, stderr: false };

  update({ blocks, where }: Progress, elapsed: number): void {
    if (elapsed < this.#due) return;

    const { isatty } = process.getBuiltinModule("node:tty");
    const { stdout, stderr } = this.#isLineOpen;
    this.#due = isatty(2) ? elapsed + interval : Infinity;
    if (!isatty(2) || stderr || (stdout && isatty(1))) return;

    const seconds = Math.floor(elapsed / 1000);
    const count = numberText(blocks);
    const text = `running for ${seconds} s: ${count} blocks, at ${where()}`
      .replace(/[^ -~]/g, "?")
      .slice(0, (process.stderr.columns || 80) - 1);
    write("stderr", `\r${text.padEnd(this.#shown.length)}`);
    this.#shown = text;
  }

  /** Erases the line. It is not drawn again while other output has left a line unfinished. */
  beforeOutput(stream: Stream, data: string | Uint8Array): void {
    if (this.#shown) write("stderr", `\r${" ".repeat(this.#shown.length)}\r`);
    this.#shown = "";

    const last = data.at(-1);
    if (last !== undefined)
      this.#isLineOpen[stream] = last !== "\n" && last !== 0x0a;
  }
}

/** The end of what a program has written. However much it writes, the page gets no more than this. */
import type { Output } from "../../protocol/machine-views.ts";

type Stream = Output["pieces"][number]["stream"];

const maxCharacters = 32 * 1024;
const maxPieces = 256;

export class OutputTail {
  /** In bytes, from the start. */
  written = 0;

  /** A character may be split between two writes. */
  readonly #decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  readonly #pieces: { readonly stream: Stream; text: string }[] = [];
  #length = 0;
  #dropped = 0;

  add(stream: Stream, bytes: Uint8Array): void {
    const text = this.#decoders[stream].decode(bytes, { stream: true });
    const last = this.#pieces.at(-1);
    if (last?.stream === stream) last.text += text;
    else this.#pieces.push({ stream, text });

    this.written += bytes.length;
    this.#length += text.length;
    if (this.#length > 2 * maxCharacters) this.#trim();
  }

  view(): Output {
    this.#trim();
    const pieces = this.#pieces.map((piece) => ({ ...piece }));
    return { pieces, dropped: this.#dropped };
  }

  #trim(): void {
    for (let [first] = this.#pieces; first; [first] = this.#pieces) {
      const excess =
        this.#pieces.length > maxPieces
          ? Infinity
          : this.#length - maxCharacters;
      if (excess <= 0) return;

      const count = Math.min(excess, first.text.length);
      first.text = first.text.slice(count);
      if (first.text === "") this.#pieces.shift();
      this.#length -= count;
      this.#dropped += count;
    }
  }
}

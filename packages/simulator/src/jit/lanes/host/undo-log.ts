/** A copy of each page from before its first store in a speculative launch. */
import { savedPages } from "../layout.ts";

const pageBytes = 2 ** savedPages.bits;

export class UndoLog {
  /** All of the WebAssembly memory. */
  readonly #bytes: Uint8Array;
  readonly #pages: number[] = [];
  /** In the order of `#pages`. The next launch uses them again. */
  readonly #copies: Uint8Array[] = [];

  constructor(buffer: ArrayBuffer) {
    this.#bytes = new Uint8Array(buffer);
  }

  /** Both ends are included. */
  save(first: number, last: number): void {
    const bytes = this.#bytes;
    for (let page = first; page <= last; page++) {
      if (bytes[savedPages.flags + page]) continue;
      bytes[savedPages.flags + page] = 1;

      const index = this.#pages.push(page) - 1;
      const start = page * pageBytes;
      this.#copies[index] ??= new Uint8Array(pageBytes);
      this.#copies[index].set(bytes.subarray(start, start + pageBytes));
    }
  }

  restore(): void {
    this.#pages.forEach((page, index) => {
      this.#bytes.set(this.#copies[index] as Uint8Array, page * pageBytes);
    });
  }

  forget(): void {
    const pages = this.#pages;
    for (let page = pages.pop(); page !== undefined; page = pages.pop())
      this.#bytes[savedPages.flags + page] = 0;
  }
}

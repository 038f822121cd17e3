/**
 * Copies of guest memory that share their unchanged pages. Translated code does not say what it
 * has written, so each page is compared with its last copy.
 */
import type { Process } from "../linux/process.ts";
import type { Memory } from "../state/memory.ts";

/** By address. A page that is absent has been blank in this copy and in all before it. */
export type Pages = ReadonlyMap<number, Int32Array>;

const pageBytes = 0x10000;

export function copyPages({ memory, heap }: Process, last: Pages): Pages {
  const { window } = memory;
  const { untouched } = heap;
  const pages = new Map(last);
  for (let at = window.start; at < window.end; at += pageBytes) {
    if (at >= untouched.start && at + pageBytes <= untouched.end) continue;

    const page = pageAt(memory, at);
    const copy = last.get(at);
    const isSame = copy
      ? areEqual(page, copy)
      : memory.isBlank(at, page.byteLength);
    if (!isSame) pages.set(at, page.slice());
  }
  return pages;
}

export function restorePages(memory: Memory, pages: Pages): void {
  for (const [address, page] of pages) pageAt(memory, address).set(page);
}

function pageAt({ view, bias, window }: Memory, address: number): Int32Array {
  const size = Math.min(pageBytes, window.end - address);
  return new Int32Array(view.buffer, address + bias, size / 4);
}

function areEqual(a: Int32Array, b: Int32Array): boolean {
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

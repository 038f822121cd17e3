/** Bytes and addends as a listing and source both spell them. */

import { hex } from "@linx/diagnostics";
import type { Relocation } from "@linx/elf";
import type { Item } from "./items.ts";

/** An instruction by its bits. */
export function rawInstruction({ bytes }: Item): string {
  return `.insn 0x${digitsOf(bytes.toReversed())}`;
}

export function byteList(bytes: Uint8Array): string {
  return `.byte ${Array.from(bytes, (byte) => hex(byte)).join(", ")}`;
}

/** Two hexadecimal digits a byte. */
export function digitsOf(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );
}

/** A relocation's symbol and addend. A nameless label is shown as its section plus an offset. */
export function namedTarget({ symbol, addend }: Relocation): {
  name?: string;
  addend: bigint;
} {
  return symbol?.name === "" && typeof symbol.section === "object"
    ? { name: symbol.section.name, addend: symbol.value + addend }
    : { name: symbol?.name, addend };
}

/** `+0x10`, `-0x4`, or nothing for zero. */
export function addendText(addend: bigint): string {
  return addend === 0n ? "" : `${addend > 0n ? "+" : ""}${hex(addend)}`;
}

/** Replaces control characters, so that names in a file cannot break a line, or send escape sequences to the terminal. */
export function printable(line: string): string {
  return line.replace(/[^\t\P{Cc}]/gu, "\ufffd");
}

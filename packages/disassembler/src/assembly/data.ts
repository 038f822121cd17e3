/** Data as addresses, zeros, strings or bytes. */
import type { Section } from "@linx/elf";
import { byteList } from "../raw-text.ts";
import { quoted } from "./directives.ts";
import type { Relocations, Statement } from "./relocations.ts";

const bytesPerLine = 12;
const charactersPerLine = 60;

/** Fewer zeros or characters are likely to be part of a number. */
const shortestRun = 4;

const addressDirectives = new Map([
  ["data64", (target: string) => `.quad ${target}`],
  ["data32", (target: string) => `.long ${target}`],
  ["distance32", (target: string) => `.long ${target} - .`],
]);

/** The next statement of the data from `offset` up to `limit`. */
export function dataStatement(
  section: Section,
  offset: number,
  limit: number,
  relocations: Relocations,
): Statement {
  if (section.type === "nobits")
    return { offset, size: limit - offset, text: `.zero ${limit - offset}` };

  const end = Math.min(limit, relocations.references.after(offset));
  const bytes = section.bytes.subarray(offset, end);
  const zeros = runOf(bytes, (byte) => byte === 0);

  const sole = [8, 4]
    .filter((size) => size <= zeros)
    .map((size) => relocations.soleOf(offset, size))
    .find((each) => each !== undefined);
  const address =
    sole && addressDirectives.get(sole.type.role)?.(sole.base + sole.addend);
  if (address) {
    const { type, relocation } = sole;
    return { offset, size: type.size, text: address, relocation };
  }
  if (zeros >= shortestRun)
    return { offset, size: zeros, text: `.zero ${zeros}` };

  const length = runOf(bytes.subarray(0, charactersPerLine), isText);
  if (length >= shortestRun) {
    const text = quoted(String.fromCharCode(...bytes.subarray(0, length)));
    return bytes[length] === 0
      ? { offset, size: length + 1, text: `.asciz ${text}` }
      : { offset, size: length, text: `.ascii ${text}` };
  }

  const line = bytes.subarray(0, bytesPerLine);
  return { offset, size: line.length, text: byteList(line) };
}

function runOf(bytes: Uint8Array, test: (byte: number) => boolean): number {
  const end = bytes.findIndex((byte) => !test(byte));
  return end < 0 ? bytes.length : end;
}

function isText(byte: number): boolean {
  return /[ -~\t\n]/.test(String.fromCharCode(byte));
}

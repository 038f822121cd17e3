/** An executable as bare memory contents, in the formats and with the bytes of GNU objcopy. */

import type { Executable } from "../model.ts";
import { layOutHeaders, loadAddressOf } from "./headers.ts";

const maxSize = 2 ** 28;
const bytesPerLine = 16;

interface Part {
  readonly address: number;
  readonly bytes: Uint8Array;
}

type Written = { bytes: Uint8Array } | { error: string };

/** From the first byte that has contents to the last, with zeros in the gaps. */
export function writeBinary(file: Executable): Written {
  const parts = partsOf(file);
  const start = parts[0]?.address ?? 0;
  const last = parts.at(-1);
  const end = last ? last.address + last.bytes.length : start;
  if (end - start > maxSize) {
    return {
      error: `a flat binary from 0x${start.toString(16)} to 0x${end.toString(16)} takes ${end - start} bytes, and the limit is 256 MiB`,
    };
  }

  const output = new Uint8Array(end - start);
  for (const { address, bytes } of parts) output.set(bytes, address - start);
  return { bytes: output };
}

/** What `$readmemh` reads into a memory of bytes. Gaps take no room. */
export function writeVerilog(file: Executable): Written {
  const parts = partsOf(file).map(({ address, bytes }) => ({
    heading: `@${digitsOf(address, address < 2 ** 32 ? 8 : 16)}\r\n`,
    bytes,
  }));
  const size = parts.reduce(
    (sum, { heading, bytes: { length } }) =>
      sum + heading.length + 3 * length + Math.ceil(length / bytesPerLine),
    0,
  );
  if (size > maxSize) {
    return {
      error: `the Verilog hex file takes ${size} bytes, and the limit is 256 MiB`,
    };
  }

  const output = new Uint8Array(size);
  let end = 0;
  const append = (text: string): void => {
    for (let at = 0; at < text.length; at++)
      output[end++] = text.charCodeAt(at);
  };

  const pairs = Array.from({ length: 256 }, (_, byte) => digitsOf(byte, 2));
  for (const { heading, bytes } of parts) {
    append(heading);
    bytes.forEach((byte, at) => {
      const endsLine = (at + 1) % bytesPerLine === 0 || at + 1 === bytes.length;
      append(pairs[byte] ?? "");
      append(endsLine ? "\r\n" : " ");
    });
  }
  return { bytes: output };
}

function digitsOf(value: number, count: number): string {
  return value.toString(16).toUpperCase().padStart(count, "0");
}

/** The allocated sections that have contents, by load address. Our note is one, if it is mapped. */
function partsOf(file: Executable): Part[] {
  const { note } = layOutHeaders(file);
  const sections = file.sections
    .filter(({ flags, bytes }) => flags.alloc && bytes.length > 0)
    .map((section) => ({
      address: loadAddressOf(section, file),
      bytes: section.bytes,
    }));
  return [...(note.address === 0 ? [] : [note]), ...sections].sort(
    (a, b) => a.address - b.address,
  );
}

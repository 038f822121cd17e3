/**
 * Whether the program can read CSTATE's floating-point flags or set its rounding mode.
 *
 * The number of a system register is part of the instruction that accesses it, and code is
 * read-only. So a program that nowhere names CSTATE always rounds to nearest even and never sees a
 * flag, and its translations can use WebAssembly's arithmetic as it is.
 */
import type { Image } from "@linx/blocks";
import {
  type Layout,
  loadBits,
  namesSystemRegister,
  reachesFloatState,
} from "@linx/isa";

/** Every halfword is tried, since a program may jump into the middle of anything. */
export function readsFloatState(image: Image): boolean {
  const layouts = image.isa
    .tablesNaming("ssrget")
    .flat()
    .filter(namesSystemRegister)
    .map(({ layout }) => layout);
  // A prefilter on the first byte rules out nearly all, including the zeros between functions.
  const mayStartWith = (byte: number): boolean =>
    layouts.some(({ mask, match }) => (byte & mask.low) === (match.low & 0xff));
  const isFirstByte = Uint8Array.from({ length: 256 }, (_, byte) =>
    Number(mayStartWith(byte)),
  );

  return image.sections.some(({ address, bytes }) => {
    for (let offset = address % 2; offset < bytes.length; offset += 2) {
      if (!isFirstByte[bytes[offset] as number]) continue;

      const word = loadBits(bytes, offset, 4).low;
      if (!layouts.some((layout) => mayBegin(layout, word))) continue;

      const instruction = image.instructionAt(address + offset);
      if (instruction && reachesFloatState(instruction)) return true;
    }
    return false;
  });
}

/** A second filter, so that few halfwords are decoded. */
function mayBegin({ mask, match }: Layout, word: number): boolean {
  return (word & mask.low) === match.low;
}

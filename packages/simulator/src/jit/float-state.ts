/**
 * Whether translated code must heed CSTATE's rounding mode and flags.
 *
 * The number of a system register is part of the instruction that reaches it, and
 * code cannot be written. So a program that nowhere names CSTATE always rounds to
 * nearest even, and can never see a flag. Unless something observes the run, its
 * translations keep none, and are as fast as WebAssembly's arithmetic.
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
    .chaptersNaming("ssrget")
    .flat()
    .filter(namesSystemRegister)
    .map(({ layout }) => layout);
  // One look at a byte rules out nearly all, and the gaps in code above all.
  const isFirstByte = Uint8Array.from({ length: 256 }, (_, byte) =>
    Number(
      layouts.some(
        ({ mask, match }) => (byte & mask.low) === (match.low & 0xff),
      ),
    ),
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

/** Spares the decoding of nearly all that is something else. */
function mayBegin({ mask, match }: Layout, word: number): boolean {
  return (word & mask.low) === match.low;
}

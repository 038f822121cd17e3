/**
 * Finds the target of every B.TEXT, before any block is read. LinxV5 ends a function
 * with an empty block, and may put a body right after it:
 *
 *             C.BSTART.STD            # empty only because a B.TEXT names `body`
 *     body:   v.add ...
 */
import { instructionSize, mayNameBody, memoize } from "@linx/isa";
import type { CodeSection } from "./code-section.ts";
import { describe } from "./describe.ts";
import type { Image } from "./image.ts";

export const bodyStartsOf = memoize((image: Image): ReadonlySet<number> => {
  const starts = new Set<number>();
  for (const code of image.sections) {
    for (let address = code.address; address < code.end; ) {
      const endOfData = image.endOfData(address);
      address =
        endOfData === undefined
          ? scan(image, code, address, starts)
          : endOfData + (endOfData % 2);
    }
  }
  return starts;
});

/** Steps over instructions by their lengths as far as any data, and decodes only those that look like a B.TEXT. */
function scan(
  image: Image,
  { bytes, address: origin, end }: CodeSection,
  address: number,
  starts: Set<number>,
): number {
  const limit = Math.min(image.nextMapping(address), end);
  while (address < limit) {
    const firstByte = bytes[address - origin] as number;
    if (mayNameBody(firstByte) && image.isResolved(address)) {
      const instruction = image.instructionAt(address);
      const descriptor = instruction && describe(image, instruction);
      if (descriptor?.kind === "body") starts.add(descriptor.address);
    }
    address += instructionSize(firstByte);
  }
  return address;
}

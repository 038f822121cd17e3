/**
 * Finds the target of every B.TEXT, before any block is read. LinxV5 ends a function
 * with an empty block, and may put a body right after it:
 *
 *             C.BSTART.STD            # empty only because a B.TEXT names `body`
 *     body:   v.add ...
 */
import { instructionSize, mayNameBody, memoize } from "@linx/isa";
import { describe } from "./describe.ts";
import type { Image } from "./image.ts";

/** Steps over instructions by their lengths, and decodes only those that look like a B.TEXT. */
export const bodyStartsOf = memoize((image: Image): ReadonlySet<number> => {
  const starts = new Set<number>();
  for (const code of image.sections) {
    let address = code.address;
    while (address < code.end) {
      const endOfData = image.endOfData(address);
      if (endOfData !== undefined) {
        address = endOfData + (endOfData % 2);
        continue;
      }

      const firstByte = code.bytes[code.offsetOf(address)] as number;
      if (mayNameBody(firstByte) && image.isResolved(address)) {
        const instruction = image.instructionAt(address);
        const descriptor = instruction && describe(image, instruction);
        if (descriptor?.kind === "body") starts.add(descriptor.address);
      }
      address += instructionSize(firstByte);
    }
  }
  return starts;
});

import type { Finding, Image } from "@linx/blocks";
import { instructionSize } from "@linx/isa";

/** The bits at `address`, which is in the code, are no instruction. */
export function undecodable(image: Image, address: number): Finding {
  const code = image.sectionAt(address);
  const rest = code?.bytes.subarray(address - code.address) ?? [];
  const bytes = [...rest.slice(0, instructionSize(rest[0] ?? 0))];
  const text = bytes
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join(" ");

  return {
    code: "illegal-instruction",
    message: `the bytes ${text} are no instruction of the ${image.isa.dialect.name} dialect`,
    marks: [[address]],
    help: image.endOfData(address)
      ? "end the block with BSTOP before its data"
      : "if this is data, put it in .rodata; if it is code, it may be of another dialect or edition",
  };
}

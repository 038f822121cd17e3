/** The padding between blocks, which execution skips. */
import { effectsOf, type Instruction } from "@linx/isa";
import { endOf } from "./block.ts";
import type { Image } from "./image.ts";

/** What assemblers and linkers put between blocks: a BSTOP, or a copy of zero to zero. */
export function isPadding(instruction: Instruction): boolean {
  if (instruction.form.role.kind === "stop") return true;
  const [effect, ...more] = effectsOf(instruction);
  return (
    effect?.op === "write" &&
    effect.to.file === "none" &&
    effect.value.op === "constant" &&
    more.length === 0
  );
}

/** The first address from `address` on that holds no padding. */
export function skipPadding(image: Image, address: number): number {
  let next = address;
  for (;;) {
    const instruction = image.instructionAt(next);
    if (!instruction || !isPadding(instruction)) return next;
    next = endOfRepeats(image, instruction);
  }
}

/** A gap is mostly one instruction over and over, and comparing bytes is far quicker than decoding them. */
export function endOfRepeats(image: Image, instruction: Instruction): number {
  const code = image.sectionAt(instruction.address);
  if (!code) return endOf(instruction);

  const { bytes } = code;
  const { size } = instruction.form.layout;
  const start = instruction.address - code.address;
  let end = start + size;
  while (end < bytes.length && bytes[end] === bytes[end - size]) end++;
  return code.address + end - ((end - start) % size);
}

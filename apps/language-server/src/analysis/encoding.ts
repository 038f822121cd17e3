/** The bytes of an instruction, and what they decode to. */
import { asRead, type Image } from "@linx/blocks";
import { print } from "@linx/encoder";
import type { Instruction } from "@linx/isa";

export interface Encoding {
  /** In the order of memory. */
  readonly bytes: readonly number[];
  /** Absent where the linker has yet to fill in an address. */
  readonly text?: string;
}

export type Encoder = (instruction: Instruction) => Encoding;

/** An object's image has made-up addresses, so the bytes come from the file, which has no trace of them. */
export function encoderOf(image: Image): Encoder {
  const relocated = new Set(
    image.sections.flatMap(({ section, address }) =>
      image.isLinked
        ? []
        : Array.from(section.relocations, ({ offset }) => address + offset),
    ),
  );

  return (instruction) => {
    const { address, form } = instruction;
    const code = image.sectionAt(address);
    const start = address - (code?.address ?? 0);
    const bytes = [
      ...(code?.section.bytes.subarray(start, start + form.layout.size) ?? []),
    ];
    if (bytes.some((_, at) => relocated.has(address + at))) return { bytes };

    const nameOf = (target: number): string | undefined =>
      image.nameOfByte(target);
    return { bytes, text: print(asRead(image, instruction), nameOf) };
  };
}

/**
 * A descriptor's instruction with what it says. A program has the same few
 * descriptors over and over, and they are most of what a tile block takes in
 * memory. So those of the same bits share their fields and their meaning.
 */
import {
  DecodedInstruction,
  type Descriptor,
  type FieldValues,
  type Instruction,
} from "@linx/isa";
import type { CodeSection } from "./code-section.ts";
import type { Image } from "./image.ts";

export type Described<Kind extends Descriptor["kind"] = Descriptor["kind"]> =
  Descriptor & { readonly kind: Kind; readonly instruction: Instruction };

interface Reading {
  readonly fields: FieldValues;
  readonly meaning: Descriptor;
}

const readings = new WeakMap<Image, Map<number, Reading>>();

/** Undefined unless the instruction is a descriptor. */
export function describe(
  image: Image,
  instruction: Instruction,
): Described | undefined {
  const { form, address } = instruction;
  if (form.role.kind !== "descriptor") return undefined;

  const described = decoded(image, instruction, form.role.meaning);
  if (described.kind !== "tiles" || image.isResolved(address)) return described;

  const outputs = described.outputs.map((output) => ({
    ...output,
    isUnsized: true as const,
  }));
  return { ...described, outputs };
}

function decoded(
  image: Image,
  instruction: Instruction,
  meaningOf: (instruction: Instruction) => Descriptor,
): Described {
  const { form, fields, address } = instruction;
  let byBits = readings.get(image);
  if (!byBits) {
    byBits = new Map();
    readings.set(image, byBits);
  }

  const bits = bitsOf(image, instruction);
  const isShared = form.layout.size <= widest;
  const known = isShared ? byBits.get(bits) : undefined;
  if (known) {
    const lighter = new DecodedInstruction(form, known.fields, address);
    return joined(known.meaning, lighter);
  }

  const meaning = meaningOf(instruction);
  // The address of a body counts from its descriptor.
  if (isShared && meaning.kind !== "body")
    byBits.set(bits, { fields, meaning });
  return joined(meaning, instruction);
}

/** In bytes, of the instructions whose bits fit a number. */
const widest = 6;

function bitsOf(image: Image, { form, address }: Instruction): number {
  const { bytes, address: start } = image.sectionAt(address) as CodeSection;
  let bits = 0;
  for (let at = form.layout.size - 1; at >= 0; at--)
    bits = 256 * bits + (bytes[address - start + at] as number);
  return bits;
}

/** The common kinds are written out: a spread gives each object a hidden class of its own, at several times its size. */
function joined(meaning: Descriptor, instruction: Instruction): Described {
  if (meaning.kind === "dimension") {
    const { kind, dimension, register, offset } = meaning;
    return { kind, dimension, register, offset, instruction };
  }
  if (meaning.kind === "tiles") {
    const { kind, inputs, outputs, last } = meaning;
    return { kind, inputs, outputs, last, instruction };
  }
  return Object.assign({ instruction }, meaning);
}

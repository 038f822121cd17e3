/**
 * Pairs a descriptor with its meaning. Descriptors take most of a tile block's memory, and a
 * program repeats the same few, so those with equal bits are interned: they share one set of
 * fields and one meaning.
 */
import {
  DecodedInstruction,
  type Descriptor,
  type FieldValues,
  type Instruction,
  memoize,
} from "@linx/isa";
import type { Image } from "./image.ts";

export type Described<Kind extends Descriptor["kind"] = Descriptor["kind"]> =
  Descriptor & { readonly kind: Kind; readonly instruction: Instruction };

interface Interned {
  readonly fields: FieldValues;
  readonly meaning: Descriptor;
}

const internedIn = memoize((_: Image) => new Map<number, Interned>());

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
  const byBits = internedIn(image);
  const bits = image.wordAt(address);
  const known = bits === undefined ? undefined : byBits.get(bits);
  if (known) {
    const lighter = new DecodedInstruction(form, known.fields, address);
    return joined(known.meaning, lighter);
  }

  const meaning = meaningOf(instruction);
  // B.TEXT is relative, so equal bits may name different bodies.
  if (bits !== undefined && meaning.kind !== "body")
    byBits.set(bits, { fields, meaning });
  return joined(meaning, instruction);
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

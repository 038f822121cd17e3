/**
 * Bits decode to the matching form with the most fixed bits, among those whose
 * operands all have a spelling. The second condition is all there is to the
 * ISA's constraints: `c.movi` has no word for ra, so those bits are `c.setret`.
 */
import {
  type Bits,
  extract,
  type FieldValues,
  type Form,
  type Instruction,
  type InstructionSet,
  instructionSize,
  loadBits,
} from "@linx/isa";
import { isPrintable } from "./print.ts";

/** The candidates for each key, most specific first. Filled as keys are met. */
const tables = new WeakMap<InstructionSet, Map<number, readonly Form[]>>();

/** The instruction at `offset`, unless the bits are reserved or cut short. */
export function decode(
  isa: InstructionSet,
  bytes: Uint8Array,
  offset: number,
  address: number,
): Instruction | undefined {
  const size = instructionSize(bytes[offset] ?? 0);
  if (offset + size > bytes.length) return undefined;

  const bits = loadBits(bytes, offset, size);
  for (const form of candidates(isa, size, bits)) {
    const { mask, match } = form.layout;
    if ((bits.low & mask.low) >>> 0 !== match.low) continue;
    if ((bits.high & mask.high) >>> 0 !== match.high) continue;

    const instruction = { form, fields: fieldsOf(form, bits), address };
    if (isPrintable(instruction)) return instruction;
  }
  return undefined;
}

function fieldsOf(form: Form, bits: Bits): FieldValues {
  const fields: Record<string, number> = {};
  for (const field of form.layout.fields.values()) {
    fields[field.name] = extract(bits, field);
  }
  return fields;
}

/** The seven opcode bits of the main word, which follows any prefix. */
function opcodeOf(size: number, { low, high }: Bits): number {
  if (size === 8) return high & 0x7f;
  return (size === 6 ? low >>> 16 : low) & 0x7f;
}

function candidates(
  isa: InstructionSet,
  size: number,
  bits: Bits,
): readonly Form[] {
  const table = tables.get(isa) ?? new Map<number, readonly Form[]>();
  const opcode = opcodeOf(size, bits);
  const key = (size << 7) | opcode;
  const known = table.get(key);
  if (known) return known;

  const forms = isa
    .formsForSize(size)
    .filter(({ layout, encodeOnly }) => layout.size === size && !encodeOnly)
    .filter(
      ({ layout }) =>
        (opcode & opcodeOf(size, layout.mask)) === opcodeOf(size, layout.match),
    )
    .sort((a, b) => freeBits(a) - freeBits(b));
  tables.set(isa, table.set(key, forms));
  return forms;
}

function freeBits({ layout }: Form): number {
  return [...layout.fields.values()].reduce((sum, { width }) => sum + width, 0);
}

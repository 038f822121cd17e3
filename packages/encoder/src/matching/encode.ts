import { type Bits, deposit, type FieldValues, type Form } from "@linx/isa";

/** Fields that are not given are zero. */
export function encode({ layout }: Form, fields: FieldValues): Bits {
  const bits = { ...layout.match };
  for (const field of layout.fields.values()) {
    deposit(bits, field, fields[field.name] ?? 0);
  }
  return bits;
}

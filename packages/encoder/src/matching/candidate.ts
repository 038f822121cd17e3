import { type Bits, deposit, type FieldValues, type Form } from "@linx/isa";
import type { Reader, Reading } from "./reading.ts";
import { readerOf } from "./syntax-readers.ts";

/** A form, with the fields that the mnemonic's suffix fills. */
export class Candidate {
  readonly form: Form;
  readonly #bits: Bits;
  #reader: Reader | undefined;
  #explainer: Reader | undefined;

  constructor(form: Form, fields: FieldValues) {
    this.form = form;
    this.#bits = encode(form, fields);
  }

  /** Reads a statement from its start, and tells whether it is of this form. */
  read(reading: Reading): boolean {
    reading.restart(this.#bits);
    if (reading.failures) {
      this.#explainer ??= readerOf(this.form, true);
      return this.#explainer(reading);
    }
    this.#reader ??= readerOf(this.form, false);
    return this.#reader(reading);
  }
}

/** Fields that are not given are zero. */
export function encode({ layout }: Form, fields: FieldValues): Bits {
  const bits = { ...layout.match };
  for (const field of layout.fields.values()) {
    deposit(bits, field, fields[field.name] ?? 0);
  }
  return bits;
}

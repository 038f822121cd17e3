/** A form prepared for decoding: a mask and a match to compare bits with, and its fields to extract. */
import {
  type Bits,
  extract,
  type Field,
  type FieldValues,
  type Form,
  type Immediate,
  immediatesOf,
  type Role,
} from "@linx/isa";
import { constrainedFields, isSpelled } from "./reserved.ts";

/** If the constrained fields have up to this many bits, a table caches which of their values are reserved. */
const tabulatedBits = 12;
const [unasked, spelled, reserved] = [0, 1, 2];

export class Pattern {
  readonly form: Form;
  /** Its place among its decoder's patterns. */
  readonly number: number;
  readonly size: number;
  readonly role: Role["kind"];
  readonly freeBits: number;
  readonly #lowMask: number;
  readonly #lowMatch: number;
  readonly #highMask: number;
  readonly #highMatch: number;
  readonly #fields: readonly Field[];
  #reach: Reach | undefined;
  #isAlwaysSpelled = false;
  #constrained: readonly Field[] | undefined;
  #answers: Uint8Array | undefined;

  constructor(form: Form, number: number) {
    const { size, mask, match, fields } = form.layout;
    this.form = form;
    this.number = number;
    this.size = size;
    this.role = form.role.kind;
    this.#lowMask = mask.low;
    this.#lowMatch = match.low;
    this.#highMask = mask.high;
    this.#highMatch = match.high;
    this.#fields = [...fields.values()];
    this.freeBits = widthOf(this.#fields);
  }

  matches(low: number, high: number): boolean {
    return (
      (low & this.#lowMask) === this.#lowMatch &&
      (high & this.#highMask) === this.#highMatch
    );
  }

  /** Whether no field holds a reserved value. */
  spells(bits: Bits): boolean {
    return this.#isAlwaysSpelled || this.#lookUp(bits);
  }

  read(bits: Bits): FieldValues {
    const values: Record<string, number> = {};
    for (const field of this.#fields) values[field.name] = extract(bits, field);
    return values;
  }

  /** From the instruction to the label that it names, or zero if it names none. */
  distance(bits: Bits): number {
    this.#reach ??= reachOf(this.form);
    const { label, field } = this.#reach;
    if (!label || !field) return 0;

    const value = extract(bits, field);
    const isNegative = label.range !== "unsigned" && value >= this.#reach.half;
    return (
      (isNegative ? value - 2 * this.#reach.half : value) * label.unit +
      label.bias
    );
  }

  /** A key made of all the fields but the label. */
  keyWithoutLabel(bits: Bits): number {
    this.#reach ??= reachOf(this.form);
    return keyOf(bits, this.#reach.otherFields);
  }

  #lookUp(bits: Bits): boolean {
    if (!this.#constrained) {
      this.#constrained = constrainedFields(this.form);
      const width = widthOf(this.#constrained);
      if (width <= tabulatedBits) this.#answers = new Uint8Array(1 << width);
      this.#isAlwaysSpelled = width === 0 && isSpelled(this.form, {});
    }
    const answers = this.#answers;
    if (!answers) return isSpelled(this.form, this.read(bits));

    const key = keyOf(bits, this.#constrained);
    if (answers[key] === unasked)
      answers[key] = isSpelled(this.form, this.read(bits)) ? spelled : reserved;
    return answers[key] === spelled;
  }
}

/** How a form names a label, if it does. */
interface Reach {
  readonly label: Immediate | undefined;
  readonly field: Field | undefined;
  /** The weight of that field's top bit. */
  readonly half: number;
  readonly otherFields: readonly Field[];
}

function reachOf({ syntax, layout: { fields } }: Form): Reach {
  const label = immediatesOf(syntax).find(
    ({ relative, field }) => relative && field,
  );
  const field = fields.get(label?.field ?? "");
  return {
    label,
    field,
    half: 2 ** ((field?.width ?? 1) - 1),
    otherFields: [...fields.values()].filter((other) => other !== field),
  };
}

function widthOf(fields: readonly Field[]): number {
  return fields.reduce((sum, { width }) => sum + width, 0);
}

/** The values of some narrow fields, side by side in one number. */
function keyOf(bits: Bits, fields: readonly Field[]): number {
  let key = 0;
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at] as Field;
    key = key * (1 << field.width) + extract(bits, field);
  }
  return key;
}

/** Fitting a number into its field. */
import type { Span } from "@linx/diagnostics";
import {
  type Bits,
  deposit,
  type Field,
  type Form,
  type Immediate,
  subtractionFor,
} from "@linx/isa";
import type { Mismatch } from "./mismatch.ts";

/** An immediate in one form. For a label, its value is the distance. */
export class Slot {
  readonly operand: Immediate;
  readonly #mnemonic: string;
  readonly #field: Field | undefined;
  readonly #shiftField: Field | undefined;
  readonly #unit: number;
  readonly #bias: number;
  /** In steps of the unit. */
  readonly #min: number;
  readonly #max: number;
  readonly #maxShift: number;

  constructor({ mnemonic, layout }: Form, operand: Immediate) {
    const { field = "", shiftField = "", range, unit, bias } = operand;
    this.operand = operand;
    this.#mnemonic = mnemonic;
    this.#field = layout.fields.get(field);
    this.#shiftField = layout.fields.get(shiftField);
    this.#unit = unit;
    this.#bias = bias;

    const count = 2 ** (this.#field?.width ?? 0);
    this.#min = range === "unsigned" ? 0 : -count / 2;
    this.#max = (range === "signed" ? count / 2 : count) - 1;
    this.#maxShift = 2 ** (this.#shiftField?.width ?? 0) - 1;
  }

  /** Whether the value fits, in which case it is put in `bits`, if there are any. */
  fit(value: number | bigint, bits?: Bits): boolean {
    const number = numberOf(value);
    let steps = (number - this.#bias) / this.#unit;
    let shift = 0;
    for (; !this.#holds(steps); steps /= 2) {
      if (++shift > this.#maxShift) return false;
    }
    if (shift > 0 && BigInt.asIntN(64, BigInt(value)) !== BigInt(number))
      return false;

    if (bits && this.#field) deposit(bits, this.#field, steps);
    if (bits && this.#shiftField) deposit(bits, this.#shiftField, shift);
    return true;
  }

  #holds(steps: number): boolean {
    return steps >= this.#min && steps <= this.#max && Number.isInteger(steps);
  }

  /** Why a value does not fit. */
  misfit(value: number | bigint, span: Span): Mismatch {
    const { unit, bias, relative, excess } = this.operand;
    const min = this.#min * unit + bias;
    const max = this.#max * unit + bias;
    const legal = [
      min === max
        ? `${bias} here`
        : `${unit > 1 ? `a multiple of ${unit}` : "a number"} from ${min} to ${max}`,
      ...(this.#maxShift > 0
        ? [`shifted left by up to ${this.#maxShift}`]
        : []),
    ].join(", ");

    const message = relative
      ? `the target is ${value} bytes away, and \`${this.#mnemonic}\` reaches ${legal}`
      : `\`${this.#mnemonic}\` takes ${legal}, not ${value}`;
    const refusal = numberOf(value) > max ? excess : undefined;
    const code = refusal?.rule ?? "range";
    const opposite = subtractionFor(this.#mnemonic);
    const help =
      min === 0 && numberOf(value) < 0
        ? opposite && `subtract with \`${opposite}\``
        : refusal?.help;
    return { ok: false, code, message, span, help };
  }
}

/** Addresses wrap, so 0xffff_ffff_ffff_fff0 is as good as -16. */
function numberOf(value: number | bigint): number {
  if (typeof value === "number") return value;

  const number = Number(value);
  const wraps = number > Number.MAX_SAFE_INTEGER && value < 1n << 64n;
  return wraps ? Number(BigInt.asIntN(64, value)) : number;
}

/** Fitting a number into its field. */

import type { Span } from "@linx/diagnostics";
import type { FieldValues, Form, Immediate } from "@linx/isa";
import type { Mismatch } from "./mismatch.ts";

export type Resolution =
  { readonly ok: true; readonly fields: FieldValues } | Mismatch;

/** `fields` with the immediate filled in. For a label, `value` is its distance. */
export function resolve(
  form: Form,
  operand: Immediate,
  value: bigint,
  fields: FieldValues,
  span: Span,
): Resolution {
  const { field, unit, bias, shiftField } = operand;
  const count = field ? 2 ** widthOf(form, field) : 1;
  const min = operand.range === "unsigned" ? 0 : -count / 2;
  const max = (operand.range === "signed" ? count / 2 : count) - 1;
  const maxShift = shiftField ? 2 ** widthOf(form, shiftField) - 1 : 0;

  // Addresses wrap, so 0xffff_ffff_ffff_fff0 is as good as -16.
  const number = Number(
    value < 1n << 64n && value > 0n ? BigInt.asIntN(64, value) : value,
  );
  for (let shift = 0; shift <= maxShift; shift++) {
    const steps = (number - bias) / (unit * 2 ** shift);
    if (!Number.isSafeInteger(steps) || steps < min || steps > max) continue;
    if (shift > 0 && BigInt.asIntN(64, value) !== BigInt(number)) break;

    const filled = { ...fields };
    if (field) filled[field] = (steps + count) % count;
    if (shiftField) filled[shiftField] = shift;
    return { ok: true, fields: filled };
  }

  const range = `from ${min * unit + bias} to ${max * unit + bias}`;
  const legal = [
    min === max
      ? `${bias} here`
      : `${unit > 1 ? `a multiple of ${unit}` : "a number"} ${range}`,
    ...(maxShift > 0 ? [`shifted left by up to ${maxShift}`] : []),
  ].join(", ");
  const message = operand.relative
    ? `the target is ${value} bytes away, and \`${form.mnemonic}\` reaches ${legal}`
    : `\`${form.mnemonic}\` takes ${legal}, not ${value}`;
  const refusal = number > max * unit + bias ? operand.excess : undefined;
  const code = refusal?.rule ?? "range";
  return { ok: false, code, message, span, help: refusal?.help };
}

function widthOf(form: Form, field: string): number {
  return form.layout.fields.get(field)?.width ?? 0;
}

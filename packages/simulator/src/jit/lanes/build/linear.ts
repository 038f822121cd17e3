/**
 * Scalar evolution across the lanes: a varying value as `base + stride × index`, where the base
 * and the stride are uniform. If the index is the lane's number, the value is *affine*.
 *
 * `[ri0, lc0<<2]` is affine with a stride of 4, and `[ri0, vt#1.uw<<2]` has the index vt#1.
 */
import { getOrInsert } from "@linx/diagnostics";
import { type Binary, builders, type Expression, type Extend } from "@linx/isa";
import { constantOf } from "../../ir/simplify.ts";
import { type Value, Variable } from "../../ir/values.ts";
import type { Groups } from "./groups.ts";

const { add, and, eq, extend, mul, sub } = builders;

/** Passes walk values by recursion, so a register with a deeper one gets a variable. */
export const maxDepth = 48;

export interface Linear {
  readonly base: Value;
  readonly stride: Value;
  readonly index: Value;
  /** The form holds only if this does: a narrow sum must not wrap round within the group. */
  readonly condition: Value;
}

export class LinearForms {
  /** The values of the variables that `Define` gives. */
  readonly definitions = new Map<Value, Value>();
  readonly #groups: Groups;
  readonly #forms = new Map<Value, Linear>();

  constructor(groups: Groups) {
    this.#groups = groups;
    // lc0 never wraps round.
    const { lc0, position, lane } = groups;
    if (lc0) this.#forms.set(lc0, this.#form(position[0], 1, lane));
  }

  of(value: Value): Linear {
    return getOrInsert(this.#forms, value, () => {
      const { values, lane } = this.#groups;
      if (!values.isVarying(value)) return this.#form(value, 0, lane);
      const form = this.#analyse(value);
      const parts = form ? [form.base, form.stride, form.condition] : [];
      const isShallow = parts.every(
        (part) => values.depthOf(part) <= 2 * maxDepth,
      );
      return form && isShallow ? form : this.#form(0, 1, value);
    });
  }

  #analyse(value: Value): Linear | undefined {
    if (value.op === "binary") return this.#ofBinary(value);
    if (value.op === "extend") return this.#ofExtension(value);

    const definition = value instanceof Variable && this.definitions.get(value);
    const form = definition && this.of(definition);
    return form && form.index !== definition ? form : undefined;
  }

  #ofBinary({ operator, left, right }: Binary): Linear | undefined {
    const [a, b] = [this.of(left), this.of(right)];
    const [isLeftUniform, isRightUniform] = [a, b].map(
      ({ stride }) => constantOf(stride) === 0n,
    );
    const index = isLeftUniform ? b.index : a.index;
    const operation = builders[operator];
    const combined = (stride: Expression): Linear =>
      this.#form(operation(a.base, b.base), stride, index, [a, b]);

    const isSum = operator === "add" || operator === "sub";
    if (isSum && (isRightUniform || index === b.index))
      return combined(operation(a.stride, b.stride));
    if (operator === "add") return this.#ofRows(a, b) ?? this.#ofRows(b, a);
    if (operator === "mul" && isLeftUniform)
      return combined(mul(b.stride, a.base));
    return isRightUniform && (operator === "mul" || operator === "shl")
      ? combined(operation(a.stride, b.base))
      : undefined;
  }

  /** A group that spans the rows of one plane is affine in `lc1 × lb0 + lc0`, which is the number of the iteration. */
  #ofRows(column: Linear, row: Linear): Linear | undefined {
    const groups = this.#groups;
    const { lane, bounds, position, variant } = groups;
    const areCounters =
      variant.isFlat &&
      variant.fixed?.bounds[2] === 1 &&
      column.index === groups.counter(0, lane) &&
      row.index === groups.counter(1, lane);
    if (!areCounters) return undefined;

    const { stride } = column;
    const base = add(add(column.base, row.base), mul(stride, position[0]));
    const form = this.#form(base, stride, lane, [column, row]);
    const isDense = eq(row.stride, mul(stride, bounds[0] as Value));
    const condition = groups.values.of(and(form.condition, isDense));
    return constantOf(condition) === 0n ? undefined : { ...form, condition };
  }

  /** If the first and the last lane are as far apart as they should be, no lane has wrapped. */
  #ofExtension({ value, bits, signed }: Extend): Linear | undefined {
    const { values, lane, size } = this.#groups;
    const inner = this.of(value);
    if (inner.index !== lane) return undefined;

    const stride = extend(inner.stride, bits, true);
    const distance = mul(stride, sub(size, 1));
    const first = extend(inner.base, bits, signed);
    const last = extend(add(inner.base, distance), bits, signed);
    const form = this.#form(first, stride, lane, [inner]);
    const holds = and(form.condition, eq(sub(last, first), distance));
    return { ...form, condition: values.of(holds) };
  }

  #form(
    base: Expression | number,
    stride: Expression | number,
    index: Value,
    parts: readonly Linear[] = [],
  ): Linear {
    const { values } = this.#groups;
    const conditions = parts.map(({ condition }) => condition);
    return {
      base: values.of(base),
      stride: values.of(stride),
      index,
      condition: values.of(conditions.reduce(and, values.of(1))),
    };
  }
}

/**
 * What a comparison says of a variable, in the lanes or on the path where it holds. Under
 * `lc0 >= 1`, lc0 is `1 + k` for a new variable k, which keeps `x[lc0 - 1]` in bounds.
 */
import type { Comparison } from "@linx/isa";
import { Linear, Variable } from "./linear.ts";
import { huge, type Premises } from "./premises.ts";

export interface Narrowing {
  readonly variable: Variable;
  readonly form: Linear;
}

export function narrowed(
  form: Linear,
  narrowings: readonly Narrowing[],
): Linear {
  return narrowings.reduce(
    (result, { variable, form }) => result.replacing(variable, form),
    form,
  );
}

/** The inverse: the form in the variables that nothing has narrowed. */
export function widened(form: Linear): Linear {
  return form.variables.reduce(
    (result, [variable]) =>
      variable.equals
        ? result.replacing(variable, widened(variable.equals))
        : result,
    form,
  );
}

// biome-ignore format: a table
export const opposites: Readonly<Record<Comparison, Comparison>> = {
  eq: "ne", ltS: "geS", ltU: "geU",
  ne: "eq", geS: "ltS", geU: "ltU",
};

/** Empty unless the two sides differ by a single variable. */
export function narrowingsOf(
  operator: Comparison,
  a: Linear,
  b: Linear,
  premises: Premises,
): Narrowing[] {
  const excess = a.plus(b, -1n);
  const shortfall = b.plus(a, -1n);
  const floor = operator.endsWith("U") ? 0n : -huge;
  if (
    excess.variables.length !== 1 ||
    ![a, b, excess].every((each) =>
      premises.keepsWithin(each, each === excess ? -huge : floor, huge),
    )
  )
    return [];

  switch (operator) {
    case "geS":
    case "geU":
      return whereNatural(excess, premises);
    case "ltS":
    case "ltU":
      return whereNatural(shortfall.plus(-1), premises);
    case "eq": {
      const first = whereNatural(excess, premises);
      return [...first, ...whereNatural(narrowed(shortfall, first), premises)];
    }
    case "ne": {
      const natural = [excess, shortfall].find((each) =>
        premises.keepsWithin(each, 0n, huge),
      );
      return natural ? whereNatural(natural.plus(-1), premises) : [];
    }
  }
}

/** Solves `coefficient × variable + origin >= 0`. */
function whereNatural(form: Linear, premises: Premises): Narrowing[] {
  const [term] = form.variables;
  if (!term || form.lowest.value >= 0n || form.highest.value < 0n) return [];

  const [variable, coefficient] = term;
  const size = coefficient < 0n ? -coefficient : coefficient;
  const { origin } = form;
  const quotient = (dividend: Linear): Linear =>
    size === 1n ? dividend : Linear.of(premises.pin(dividend) / size);
  const first =
    coefficient > 0n
      ? quotient(Linear.of(size - 1n).plus(origin, -1n))
      : Linear.of(0);
  const last =
    coefficient > 0n ? variable.last.plus(first, -1n) : quotient(origin);
  if (!premises.keepsWithin(last, 0n, variable.most)) return [];

  const equals = Linear.of(variable).plus(first, -1n);
  const part = new Variable(last, { most: variable.most, equals });
  return [{ variable, form: first.plus(part) }];
}

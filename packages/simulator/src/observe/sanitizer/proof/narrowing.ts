/**
 * What a comparison says of the variables, in the lanes or on the path where it holds. Under
 * `lc0 >= 1`, lc0 is `1 + k` for a new variable k, which keeps `x[lc0 - 1]` in bounds.
 */
import type { Test } from "./comparisons.ts";
import { Linear, magnitude, Variable } from "./linear.ts";
import { huge, type Premises } from "./premises.ts";

export interface Narrowing {
  readonly variable: Variable;
  readonly form: Linear;
}

/** Under `lc0 + 64 × lc1 < n` that whole sum becomes one variable, and lc0 alone stays as it is. */
export function narrowed(
  form: Linear,
  narrowings: readonly Narrowing[],
): Linear {
  return narrowings.reduce((before, { variable, form }) => {
    const after = before.replacing(variable, form);
    const isTighter =
      form.variables.length === 1 ||
      after.variables.length < before.variables.length;
    return isTighter ? after : before;
  }, form);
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

/** What follows where all the tests hold. */
export function narrowingsOf(
  tests: readonly Test[],
  premises: Premises,
): Narrowing[] {
  const known: Narrowing[] = [];
  for (const test of tests)
    for (const form of naturalsOf(test, known, premises))
      known.push(...whereNatural(narrowed(form, known), premises));
  return known;
}

/** The forms that are not negative where a test holds. */
function naturalsOf(
  { operator, left, right }: Test,
  known: readonly Narrowing[],
  premises: Premises,
): Linear[] {
  const liesAbove = (form: Linear, floor: bigint): boolean =>
    premises.keepsWithin(narrowed(form, known), floor, huge);
  const floor = operator.endsWith("U") ? 0n : -huge;
  if (!liesAbove(left, floor) || !liesAbove(right, floor)) return [];

  const [excess, shortfall] = [left.plus(right, -1n), right.plus(left, -1n)];
  if (operator === "eq") return [excess, shortfall];
  if (operator.startsWith("ge")) return [excess];
  if (operator.startsWith("lt")) return [shortfall.plus(-1)];
  return [excess, shortfall]
    .filter((each) => liesAbove(each, 0n))
    .map((each) => each.plus(-1));
}

/** The most that the new variable may be. */
const most = 2n ** 32n;

/** Makes the form itself a variable, and solves for one of its own. */
function whereNatural(form: Linear, premises: Premises): Narrowing[] {
  const [smallest] = form.variablesByStride;
  if (
    !smallest ||
    form.lowest.value >= 0n ||
    !premises.keepsWithin(form, -huge, huge)
  )
    return [];

  const [variable, coefficient] = smallest;
  const equals = floorOf(form, magnitude(coefficient), premises);
  if (!equals || !premises.keepsWithin(equals.highest, 0n, most)) return [];

  const part = new Variable(equals.highest, { most, equals });
  const sign = equals.coefficientOf(variable);
  return [
    { variable, form: Linear.of(variable).plus(equals.plus(part, -1n), -sign) },
  ];
}

/** Undefined unless the divisor divides the coefficient of every variable. */
function floorOf(
  form: Linear,
  divisor: bigint,
  premises: Premises,
): Linear | undefined {
  if (divisor === 1n) return form;

  const origin = premises.pin(form.origin);
  const remainder = ((origin % divisor) + divisor) % divisor;
  return form
    .plus(form.origin, -1n)
    .plus(origin - remainder)
    .dividedBy(divisor);
}

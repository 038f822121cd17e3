/**
 * Linear forms, such as `ri0 + 4 × lc0 + 4096 × lc1 + 8`. Like addresses, they count modulo 2⁶⁴.
 *
 * A *parameter*, such as an input or a bound, is the same all through a launch, and its value is at
 * hand. A *variable* takes values from zero up, as a loop counter or a loaded byte does.
 */
import type {
  LaunchOperand,
  OperandValues,
} from "../../../execute/launch-guard.ts";

export class Parameter {
  readonly id = nextId++;
  readonly operand: LaunchOperand;
  readonly value: bigint;

  constructor(operand: LaunchOperand, value: bigint) {
    this.operand = operand;
    this.value = value;
  }
}

export class Variable {
  readonly id = nextId++;
  /** Its greatest value, which may depend on the parameters, and the most that this can be. */
  readonly last: Linear;
  readonly most: bigint;
  /** Whether it takes every value up to that, whatever the other variables are. */
  readonly isDense: boolean;
  /** If it stands for a part of another variable's range: what it is in terms of that one. */
  readonly equals: Linear | undefined;
  /** If it is loaded from an array whose elements are all different: the variables that choose the element. */
  readonly tellsApart: (() => Variable[]) | undefined;

  constructor(
    last: Linear,
    {
      most = last.constant,
      isDense = false,
      equals,
      tellsApart,
    }: Partial<Variable> = {},
  ) {
    this.last = last;
    this.most = most;
    this.isDense = isDense;
    this.equals = equals;
    this.tellsApart = tellsApart;
  }
}

let nextId = 0;

export type Unknown = Parameter | Variable;
export type Term<Of = Unknown> = readonly [Of, coefficient: bigint];

export const magnitude = (a: bigint): bigint => (a < 0n ? -a : a);
const wrapped = (value: bigint): bigint => BigInt.asIntN(64, value);

export class Linear {
  readonly constant: bigint;
  /** In the order of their ids. No coefficient is zero. */
  readonly terms: readonly Term[];

  private constructor(constant: bigint, terms: readonly Term[]) {
    this.constant = constant;
    this.terms = terms;
  }

  static of(value: Linear | Unknown | bigint | number): Linear {
    if (value instanceof Linear) return value;
    return typeof value === "object"
      ? new Linear(0n, [[value, 1n]])
      : new Linear(BigInt(value), []);
  }

  /** A new variable, which stands for any value from `low` to `high`. */
  static between(low: bigint, high: bigint): Linear {
    const base = Linear.of(low);
    return low === high ? base : base.plus(new Variable(Linear.of(high - low)));
  }

  /** This, plus `factor` times the other. */
  plus(addend: Linear | Unknown | bigint | number, factor = 1n): Linear {
    const other = Linear.of(addend);
    const constant = wrapped(this.constant + factor * other.constant);
    if (other.terms.length === 0)
      return constant === this.constant
        ? this
        : new Linear(constant, this.terms);

    const sums = new Map(this.terms);
    for (const [unknown, coefficient] of other.terms)
      sums.set(
        unknown,
        wrapped((sums.get(unknown) ?? 0n) + factor * coefficient),
      );
    const terms = [...sums].filter(([, coefficient]) => coefficient !== 0n);
    return new Linear(
      constant,
      terms.sort(([a], [b]) => a.id - b.id),
    );
  }

  times(factor: bigint): Linear {
    return Linear.of(0).plus(this, factor);
  }

  replacing(variable: Variable, form: Linear): Linear {
    const coefficient = this.coefficientOf(variable);
    return coefficient
      ? this.plus(form.plus(variable, -1n), coefficient)
      : this;
  }

  /** Undefined unless the constant and every coefficient are multiples of the divisor. */
  dividedBy(divisor: bigint): Linear | undefined {
    const { constant, terms } = this;
    const isExact =
      constant % divisor === 0n &&
      terms.every(([, coefficient]) => coefficient % divisor === 0n);
    if (!isExact) return undefined;
    return new Linear(
      constant / divisor,
      terms.map(([unknown, coefficient]) => [unknown, coefficient / divisor]),
    );
  }

  coefficientOf(unknown: Unknown): bigint {
    return this.terms.find(([each]) => each === unknown)?.[1] ?? 0n;
  }

  get variables(): Term<Variable>[] {
    return this.terms.filter(isVariable);
  }

  /** The shortest first. */
  get variablesByStride(): Term<Variable>[] {
    return this.variables.sort(([, a], [, b]) =>
      Number(magnitude(a) - magnitude(b)),
    );
  }

  /** Whether it has no variable. */
  get isFixed(): boolean {
    return !this.terms.some(isVariable);
  }

  /** What it is where every variable is zero. */
  get origin(): Linear {
    const terms = this.terms.filter((term) => !isVariable(term));
    return new Linear(this.constant, terms);
  }

  get lowest(): Linear {
    return this.#corner(-1n);
  }

  get highest(): Linear {
    return this.#corner(1n);
  }

  /** That of the origin, in the launch at hand. */
  get value(): bigint {
    return this.valueIn();
  }

  /** That of the origin, in a later launch. */
  valueIn(launch?: OperandValues): bigint {
    let sum = this.constant;
    for (const [unknown, coefficient] of this.terms)
      if (unknown instanceof Parameter)
        sum += coefficient * (launch?.(unknown.operand) ?? unknown.value);
    return wrapped(sum);
  }

  /** The same for forms that differ only in their constants. */
  get key(): string {
    return this.terms.map(([{ id }, times]) => `${times}*${id}`).join();
  }

  #corner(sign: bigint): Linear {
    let corner = this.origin;
    for (const [{ last }, coefficient] of this.variables)
      if (sign * coefficient > 0n) corner = corner.plus(last, coefficient);
    return corner;
  }
}

function isVariable(term: Term): term is Term<Variable> {
  return term[0] instanceof Variable;
}

/**
 * The ISA's integer operators on linear forms. A result that is not linear becomes a new variable
 * over its range, as `lc0 >> 1` does, or else undefined, which stands for any value.
 */
import {
  applyBinary,
  applyUnary,
  type Binary,
  type Comparison,
  type Foldable,
  type IntegerType,
  isComparison,
  rangeOf,
  type Select,
} from "@linx/isa";
import { Comparisons } from "./comparisons.ts";
import { Linear, Parameter, type Variable } from "./linear.ts";
import {
  greatest,
  huge,
  least,
  type Premises,
  type Range,
} from "./premises.ts";

export type Abstract = Linear | undefined;

export function anyOf(type: IntegerType): Abstract {
  return type.bits < 64 ? Linear.between(...rangeOf(type)) : undefined;
}

export class Arithmetic {
  readonly comparisons: Comparisons;
  readonly #premises: Premises;
  readonly #isVolatile: (parameter: Parameter) => boolean;
  /** The variables that equal a form in their low bits. */
  readonly #truncations = new Map<Variable, { from: Linear; bits: number }>();

  /** A volatile parameter is likely to differ in the next launch. */
  constructor(
    premises: Premises,
    isVolatile: (parameter: Parameter) => boolean,
  ) {
    this.#premises = premises;
    this.comparisons = new Comparisons(premises);
    this.#isVolatile = isVolatile;
  }

  apply(node: Foldable, [a, b, c]: readonly Abstract[]): Abstract {
    const premises = this.#premises;
    switch (node.op) {
      case "extend":
        return node.bits === 64 ? a : this.#extension(node, a);
      case "unary":
        return a?.isFixed
          ? Linear.of(applyUnary(node.operator, premises.pin(a)))
          : Linear.between(0n, 64n);
      case "select":
        return this.#either(node, b, c);
      case "binary":
        return this.#binary(node, a, b);
    }
  }

  /**
   * A form that fits the type is unchanged, and any other becomes a variable over the type's range. Its low
   * bits are remembered, so that `lc0 - 1` is known again when a 32-bit register is read as signed.
   */
  #extension(type: IntegerType, a: Abstract): Abstract {
    const range = rangeOf(type);
    if (a && this.#premises.keepsWithin(a, ...range)) return a;

    const whole = a?.variables.reduce((form, [variable]) => {
      const cut = this.#truncations.get(variable);
      return cut && cut.bits >= type.bits
        ? form.replacing(variable, cut.from)
        : form;
    }, a);
    if (whole && this.#premises.keepsWithin(whole, ...range)) return whole;

    const result = Linear.between(...range);
    for (const [variable] of whole ? result.variables : [])
      this.#truncations.set(variable, {
        from: (whole as Linear).plus(-range[0]),
        bits: type.bits,
      });
    return result;
  }

  #binary({ operator }: Binary, a: Abstract, b: Abstract): Abstract {
    const premises = this.#premises;
    if (operator === "add") return b && a?.plus(b);
    if (operator === "sub") return b && a?.plus(b, -1n);
    if (operator === "mul") return a && b && this.#product(a, b);
    if (operator === "shl")
      return b?.isFixed ? a?.times(1n << (premises.pin(b) & 63n)) : undefined;
    if (isComparison(operator)) {
      return a && b
        ? this.comparisons.compare({
            operator: operator as Comparison,
            left: a,
            right: b,
          })
        : Linear.between(0n, 1n);
    }
    if (a?.isFixed && b?.isFixed)
      return Linear.of(applyBinary(operator, premises.pin(a), premises.pin(b)));

    const isLogical = operator === "and" || operator === "or";
    const combined =
      isLogical && a && b && this.comparisons.combine(operator, a, b);
    if (combined) return combined;

    switch (operator) {
      case "shrU":
      case "shrS":
        return b?.isFixed
          ? this.#quotient(a, 1n << (premises.pin(b) & 63n))
          : undefined;
      case "divU":
      case "divS":
        return b?.isFixed ? this.#quotient(a, premises.pin(b)) : undefined;
      case "remU":
      case "remS": {
        const [low = 0n, high = 0n] = this.#natural(b) ?? [];
        const isNatural = operator === "remU" || this.#isNatural(a);
        return low > 0n && isNatural
          ? Linear.between(0n, high - 1n)
          : undefined;
      }
      case "and": {
        const range = this.#natural(b) ?? this.#natural(a);
        return range && Linear.between(0n, range[1]);
      }
      case "or":
      case "xor":
        return a && b && this.#union(a, b);
      default:
        return undefined;
    }
  }

  /** A product is linear if one factor is held to its value. That should be the one that later launches will share. */
  #product(a: Linear, b: Linear): Abstract {
    const isSteady = ({ terms }: Linear): boolean =>
      terms.every(
        ([each]) => each instanceof Parameter && !this.#isVolatile(each),
      );
    const pinsFirst = !b.isFixed || a.terms.length === 0 || !isSteady(b);
    if (a.isFixed && pinsFirst) return b.times(this.#premises.pin(a));
    if (b.isFixed) return a.times(this.#premises.pin(b));

    const [x, y] = [this.#natural(a), this.#natural(b)];
    return x && y && between(x[0] * y[0], x[1] * y[1]);
  }

  #quotient(a: Abstract, divisor: bigint): Abstract {
    const range = divisor > 0n ? this.#natural(a) : undefined;
    if (!a || !range) return undefined;

    // With its origin a plain number, the form is the value itself, and not just so modulo 2⁶⁴.
    const { origin } = a;
    const exact = a.plus(origin, -1n).plus(this.#premises.pin(origin));
    return (
      exact.dividedBy(divisor) ??
      Linear.between(range[0] / divisor, range[1] / divisor)
    );
  }

  /** `or` and `xor` are sums where their operands have no bit in common, as in `lc1 << 10 | lc0`. */
  #union(a: Linear, b: Linear): Abstract {
    if (b.terms.length === 0 && b.constant === 0n) return a;
    const [x, y] = [this.#natural(a), this.#natural(b)];
    if (!x || !y) return undefined;

    const above = ([, high]: Range): bigint =>
      1n << BigInt(high.toString(2).length);
    return a.dividedBy(above(y)) || b.dividedBy(above(x))
      ? a.plus(b)
      : between(0n, greatest(above(x), above(y)) - 1n);
  }

  /** A minimum or a maximum has a narrower range than any other choice, which keeps a clamped index in bounds. */
  #either(
    { condition, ifTrue, ifFalse }: Select,
    a: Abstract,
    b: Abstract,
  ): Abstract {
    const [x, y] = [a, b].map((each) => each && this.#premises.rangeOf(each));
    if (!x || !y) return undefined;

    const isOrdered =
      condition.op === "binary" &&
      (condition.operator === "ltS" ||
        (condition.operator === "ltU" && x[0] >= 0n && y[0] >= 0n));
    const isMinimum =
      isOrdered && condition.left === ifTrue && condition.right === ifFalse;
    const isMaximum =
      isOrdered && condition.left === ifFalse && condition.right === ifTrue;
    return Linear.between(
      (isMaximum ? greatest : least)(x[0], y[0]),
      (isMinimum ? least : greatest)(x[1], y[1]),
    );
  }

  #isNatural(form: Abstract): boolean {
    return !!form && this.#premises.keepsWithin(form, 0n, huge);
  }

  /** Its range, if it is never negative. */
  #natural(form: Abstract): Range | undefined {
    return form && this.#isNatural(form)
      ? this.#premises.rangeOf(form)
      : undefined;
  }
}

function between(low: bigint, high: bigint): Abstract {
  return high <= huge ? Linear.between(low, high) : undefined;
}

/**
 * Reductions as folds. A sum of floats takes the lanes in order. All others do not depend on the
 * order, so each lane of a chunk has an accumulator of its own, and those are combined at the end.
 */
import {
  builders,
  type Expression,
  type Float,
  nodesOf,
  type Reduce,
} from "@linx/isa";
import { type FloatFormat, formats, signBit } from "@linx/numerics";
import {
  type Value,
  type Values,
  Variable,
  variablesOf,
} from "../../ir/values.ts";
import { chunk } from "../../simd/graph.ts";
import type { BodyStatement } from "../statements.ts";

const { and, ltS, ltU, maxU, or, select, sext, shrS, xor, zext } = builders;

type Combine = Reduce["combine"];

export class Reducer {
  readonly #values: Values;
  readonly #statements: BodyStatement[];

  /** It appends its folds to `statements`. */
  constructor(values: Values, statements: BodyStatement[]) {
    this.#values = values;
    this.#statements = statements;
  }

  /** `start`, combined with the lanes of `value` in which `predicate` is 1. There must be one, unless `start` is `initial`. */
  reduce(
    { combine, initial }: Reduce,
    start: Value,
    value: Value,
    predicate: Value,
  ): Expression {
    const sum = new Variable();
    const operation = combine(sum, value);
    if (operation.op !== "float") {
      // The sum is cut to the destination's width, and must be extended to serve as a term.
      const extension = nodesOf([operation]).find(
        (node) => node.op === "extend" && node.value === sum,
      );
      const asTerm = (value: Expression): Expression =>
        extension?.op === "extend" ? { ...extension, value } : value;
      const merge: Combine = (a, b) => combine(a, asTerm(b));
      return merge(start, this.fold(combine, initial, value, predicate, merge));
    }

    const format = formats[operation.type];
    if (operation.operator !== "add")
      return combine(start, this.#extreme(operation, format, value, predicate));

    // Adding −0 changes no number.
    const term = this.#values.of(select(predicate, value, signBit(format)));
    return this.foldInOrder(combine, start, term);
  }

  /** Takes every lane of every chunk. */
  foldInOrder(combine: Combine, initial: Value, term: Value): Value {
    const accumulator = new Variable(64, true);
    const update = combine(accumulator, term);
    return this.#appendFold(accumulator, initial, update, term)[0] as Value;
  }

  /** For an operation that is associative and commutative, with `initial` as its identity. */
  fold(
    combine: Combine,
    initial: Expression | number,
    value: Value,
    predicate: Value,
    merge = combine,
  ): Value {
    const values = this.#values;
    const identity = values.of(initial);
    const updateOf = (sum: Variable): Value =>
      values.of(select(predicate, combine(sum, value), sum));

    const isNarrow = (bits: Value): boolean => values.bitsOf(bits) <= 32;
    const narrow = new Variable(32, true);
    const accumulator =
      isNarrow(identity) && isNarrow(updateOf(narrow))
        ? narrow
        : new Variable(64, true);
    const update = updateOf(accumulator);
    const parts: Value[] = this.#appendFold(accumulator, identity, update);
    return values.of(parts.reduce((a, b) => merge(a, b)));
  }

  /** Whether `predicate` is 1 in any lane. */
  any(predicate: Value): Value {
    return predicate.op === "constant"
      ? predicate
      : this.fold(or, 0, predicate, this.#values.of(1));
  }

  /**
   * The least or the greatest float, or a NaN if there is no other. Each becomes an unsigned key
   * that grows towards the wanted end, since a maximum of integers is far quicker. NaNs become zero.
   */
  #extreme(
    { operator }: Float,
    format: FloatFormat,
    value: Value,
    predicate: Value,
  ): Expression {
    const { bits, magnitudeMask, largest, infinity = largest } = format;
    const sign = signBit(format);
    const cut = (key: Expression): Expression => zext(key, bits);
    const reversal = operator === "min" ? -1 : 0;

    const flips = or(shrS(sext(value, bits), bits - 1), sign);
    const key = cut(xor(xor(value, flips), reversal));
    const isNumber = ltS(and(value, magnitudeMask), infinity + 1n);
    const term = this.#values.of(select(and(isNumber, predicate), key, 0));
    const best = cut(
      xor(this.fold(maxU, 0, term, this.#values.of(1)), reversal),
    );
    return cut(xor(best, select(ltU(best, sign), -1, sign)));
  }

  #appendFold(
    accumulator: Variable,
    initial: Value,
    operation: Expression,
    orderedTerm?: Value,
  ): Variable[] {
    const update = this.#values.of(operation);
    const needed = variablesOf([update]).filter((each) => each !== accumulator);
    const outputs = Array.from(
      { length: orderedTerm ? 1 : chunk },
      () => new Variable(accumulator.bits),
    );
    const inputs = [initial, ...needed];
    this.#statements.push({
      kind: "fold",
      ...{ accumulator, initial, update, orderedTerm },
      ...{ inputs, outputs, isRemovable: true },
    });
    return outputs;
  }
}

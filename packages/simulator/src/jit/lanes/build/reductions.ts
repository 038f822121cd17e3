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

const { add, ltU, maxU, or, select, sext, shrS, sub, xor, zext } = builders;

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
    const isFresh = start === this.#values.of(initial);
    const sum = new Variable();
    const operation = combine(sum, value);
    if (operation.op !== "float") {
      // The sum is cut to the destination's width, and must be extended to serve as a term.
      const extension = nodesOf([operation]).find(
        (node) => node.op === "extend" && node.value === sum,
      );
      const asTerm = (value: Expression): Expression =>
        extension?.op === "extend" ? { ...extension, value } : value;
      const folded = this.fold(combine, initial, value, predicate, asTerm);
      return isFresh ? folded : combine(start, asTerm(folded));
    }

    const format = formats[operation.type];
    if (operation.operator !== "add") {
      const from = isFresh ? start : undefined;
      const extreme = this.#extreme(operation, format, from, value, predicate);
      return isFresh ? extreme : combine(start, extreme);
    }

    // Adding −0 changes no number.
    const term = this.#values.of(select(predicate, value, signBit(format)));
    const total = new Variable(64, true);
    const update = combine(total, term);
    return this.#appendFold(total, start, term, update, true)[0] as Value;
  }

  /** For an operation that is associative and commutative, with `initial` as its identity. */
  fold(
    combine: Combine,
    initial: Expression | number,
    value: Value,
    predicate: Value,
    asTerm = (sum: Expression): Expression => sum,
  ): Value {
    const values = this.#values;
    const identity = values.of(initial);
    const term = values.of(select(predicate, value, asTerm(identity)));
    const updateOf = (sum: Variable): Value => values.of(combine(sum, term));

    const isNarrow = (bits: Value): boolean => values.bitsOf(bits) <= 32;
    const narrow = new Variable(32, true);
    const accumulator =
      isNarrow(identity) && isNarrow(updateOf(narrow))
        ? narrow
        : new Variable(64, true);
    const update = updateOf(accumulator);
    const parts: Value[] = this.#appendFold(
      accumulator,
      identity,
      term,
      update,
      false,
    );
    return values.of(parts.reduce((a, b) => combine(a, asTerm(b))));
  }

  /** Whether `predicate` is 1 in any lane. */
  any(predicate: Value): Value {
    return predicate.op === "constant"
      ? predicate
      : this.fold(or, 0, predicate, this.#values.of(1));
  }

  /**
   * The least or the greatest of some floats and `initial`, or a NaN if there is no other. Each becomes an
   * unsigned key that grows towards the wanted end, since a maximum of integers is far quicker.
   */
  #extreme(
    { operator }: Float,
    format: FloatFormat,
    initial: Value | undefined,
    value: Value,
    predicate: Value,
  ): Expression {
    const { bits, magnitudeMask, largest, infinity = largest } = format;
    const sign = signBit(format);
    const cut = (key: Expression): Expression => zext(key, bits);
    const reversal = operator === "min" ? -1 : 0;

    // The NaNs at the top wrap round, and join those at the bottom.
    const nans = magnitudeMask - infinity;
    const keyOf = (float: Value): Expression => {
      const flips = or(shrS(sext(float, bits), bits - 1), sign);
      return cut(add(xor(xor(float, flips), reversal), nans));
    };
    const term = this.#values.of(select(predicate, keyOf(value), 0));
    const key = this.fold(
      maxU,
      initial ? keyOf(initial) : 0,
      term,
      this.#values.of(1),
    );
    const best = cut(xor(sub(key, nans), reversal));
    return cut(xor(best, select(ltU(best, sign), -1, sign)));
  }

  #appendFold(
    accumulator: Variable,
    initial: Value,
    term: Value,
    operation: Expression,
    isOrdered: boolean,
  ): Variable[] {
    const update = this.#values.of(operation);
    const needed = variablesOf([term, update]).filter(
      (each) => each !== accumulator,
    );
    const outputs = Array.from(
      { length: isOrdered ? 1 : chunk },
      () => new Variable(accumulator.bits),
    );
    const inputs = [initial, ...needed];
    this.#statements.push({
      kind: "fold",
      ...{ accumulator, initial, term, update, isOrdered },
      ...{ inputs, outputs, isRemovable: true },
    });
    return outputs;
  }
}

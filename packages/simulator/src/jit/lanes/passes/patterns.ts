/**
 * Describes the addresses of an access by uniform values, so that it can be checked before its
 * loop: lane `i` goes to `root + constant + stride × index(i)`, with the index from `first` to `last`.
 *
 * For an affine address those two follow from the group's size or its mask, and for any other from the
 * form of its index. If that tells too little, an earlier loop measures them.
 */
import { getOrInsert } from "@linx/diagnostics";
import { builders, type Expression, maxLanes } from "@linx/isa";
import { constantOf, splitConstant } from "../../ir/simplify.ts";
import type { Value } from "../../ir/values.ts";
import type { Assumption } from "../assumptions.ts";
import { Reducer } from "../build/reductions.ts";
import type { Access, BodyStatement } from "../statements.ts";
import type { Check, Translation } from "../translation.ts";

// biome-ignore format: a list
const { add, and, clz, ctz, eq, ltU, maxU, minU, or, select, shl, shrU, sub, zext } = builders;

export interface IndexRange {
  readonly first: Value;
  readonly last: Value;
  /** 1 if no lane is active, and the other two mean nothing. */
  readonly isEmpty: Value;
}

export interface Pattern extends IndexRange {
  readonly access: Access;
  readonly root: Value;
  readonly constant: bigint;
  readonly stride: Value;
  /** The lane's number, if the address is affine. */
  readonly index: Value;
  /** Whether the range covers the active lanes alone. If not, it covers all that have an iteration. */
  readonly isExact: boolean;
  /** What must hold for all this to be true. */
  readonly checks: readonly Check[];
}

const wordLimit = 2 ** 32;

/** For the accesses of one block. */
export class Patterns {
  readonly #translation: Translation;
  readonly #measured = new Map<Value, IndexRange & { isNear: Value }>();

  constructor(translation: Translation) {
    this.#translation = translation;
  }

  /** Appends to `statements` what measures the index. */
  of(access: Access, statements: BodyStatement[]): Pattern {
    const { values, linear, indexes, groups, assumptions, isLogged } =
      this.#translation;
    const { step, address, lanes, data } = access;
    const checks: Check[] = [];
    const require = (condition: Expression, assumption?: Assumption): void =>
      void checks.push({
        condition: values.of(condition),
        assumption,
        steps: [step],
      });

    const isLinear =
      assumptions.holds("linear", step) || !values.isVarying(address);
    const [rest, term] = splitConstant(address);
    const { base, stride, index, condition } = isLinear
      ? linear.of(address)
      : {
          base: values.of(term),
          stride: values.of(1),
          index: rest,
          condition: values.of(1),
        };
    const [root, constant] = splitConstant(base);
    require(and(condition, ltU(add(stride, 2 ** 30), 2 ** 31)), "linear");

    const isAffine = index === groups.lane;
    const isFull =
      constantOf(lanes.predicate) === 1n || lanes.predicate === groups.exists;
    const mayGuess = !isLogged && assumptions.holds("range", step);
    const ends = isAffine
      ? ([0, sub(groups.size, 1)] as const)
      : mayGuess && indexes.rangeOf(index);
    const isExact = isAffine
      ? !isFull && !assumptions.holds("inBounds", step)
      : !ends;

    const [least, greatest] = ends || [0, 0];
    let range = this.#rangeOf(least, greatest, 0);
    if (isExact && isAffine) {
      const { mask } = lanes;
      range = this.#rangeOf(
        ctz(mask),
        sub(maxLanes - 1, clz(mask)),
        eq(mask, 0),
      );
    } else if (isExact) {
      // The bias keeps small negative indexes in the same word as positive ones.
      const bias = isLinear && values.bitsOf(index) > 32 ? wordLimit / 2 : 0;
      const measured = this.#measure(index, bias, lanes.predicate, statements);
      require(or(measured.isEmpty, measured.isNear), isLinear
        ? "linear"
        : undefined);
      range = measured;
    }

    if (access.isAligned) {
      const lowBits = data.size - 1;
      const reducer = new Reducer(values, statements);
      const ofLanes = (): Value =>
        reducer.fold(or, 0, values.of(and(address, lowBits)), lanes.predicate);
      const isUniform = (constantOf(stride) ?? 1n) % BigInt(data.size) === 0n;
      require(eq(isUniform ? and(base, lowBits) : ofLanes(), 0));
    }

    const { first, last, isEmpty } = range;
    // biome-ignore format: a line
    return { access, root: values.of(root), constant, stride, index, first, last, isEmpty, isExact, checks };
  }

  #rangeOf(
    ...ends: [Expression | number, Expression | number, Expression | number]
  ): IndexRange {
    const [first, last, isEmpty] = ends.map((end) =>
      this.#translation.values.of(end),
    );
    return { first, last, isEmpty } as IndexRange;
  }

  /** SIMD has the minimum and maximum of words only, so all lanes must have the same high word. */
  #measure(
    index: Value,
    bias: number,
    predicate: Value,
    statements: BodyStatement[],
  ): IndexRange & { isNear: Value } {
    const { values } = this.#translation;
    const reducer = new Reducer(values, statements);
    const biased = add(index, bias);
    const extremes = (word: Expression): [Value, Value] =>
      word.op === "constant"
        ? [word, word]
        : [
            reducer.fold(minU, wordLimit - 1, values.of(word), predicate),
            reducer.fold(maxU, 0, values.of(word), predicate),
          ];

    const key = values.of(select(predicate, biased, 0));
    return getOrInsert(this.#measured, key, () => {
      const isWord =
        values.bitsOf(index) <= 32 || (bias > 0 && index.op === "extend");
      const [least, greatest] = extremes(zext(biased));
      const [high, highest] = extremes(
        isWord ? values.of(0) : shrU(biased, 32),
      );
      const origin = sub(shl(high, 32), bias);
      return {
        ...this.#rangeOf(
          add(origin, least),
          add(origin, greatest),
          ltU(greatest, least),
        ),
        isNear: values.of(eq(high, highest)),
      };
    });
  }
}

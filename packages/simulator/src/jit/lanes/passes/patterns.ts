/**
 * Describes the addresses of an access by uniform values, so that it can be checked before its
 * loop: lane `i` goes to `root + constant + stride × index(i)`, with the index from `first` to `last`.
 *
 * For an affine address those two follow from the group's size or its mask, and for `lc0 >> k` from
 * its place. For any other index they follow from its width, or else an earlier loop measures them.
 */
import { getOrInsert } from "@linx/diagnostics";
import { builders, type Expression, maxLanes } from "@linx/isa";
import { constantOf, splitConstant } from "../../ir/simplify.ts";
import type { Value } from "../../ir/values.ts";
import { chunk } from "../../simd/graph.ts";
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

/** An index of up to so many bits is assumed to stay in bounds, whatever its value. */
const narrowIndex = 16;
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
    const { values, linear, groups, assumptions } = this.#translation;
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
    const isExact = isAffine
      ? !isFull && !assumptions.holds("inBounds", step)
      : values.bitsOf(index) > narrowIndex ||
        this.#translation.isLogged ||
        !assumptions.holds("inBounds", step);

    let range = this.#rangeOfAllLanes(index);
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

  #rangeOfAllLanes(index: Value): IndexRange {
    const { values, linear, groups } = this.#translation;
    const lastLane = sub(groups.size, 1);
    if (index === groups.lane) return this.#rangeOf(0, lastLane, 0);

    const shift = linear.shiftOfLc0(index);
    if (shift === undefined)
      return this.#rangeOf(0, 2 ** values.bitsOf(index) - 1, 0);

    // The lanes that fill up the last chunk load too.
    const [column] = groups.position;
    const end = add(column, or(lastLane, chunk - 1));
    return this.#rangeOf(shrU(column, shift), shrU(end, shift), 0);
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

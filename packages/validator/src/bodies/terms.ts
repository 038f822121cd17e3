/** Names for values that are not known. Two that are computed alike get the same one. */
import { applyBinary, type BinaryOperator } from "@linx/isa";

export interface Term {
  readonly id: number;
  /** What it is computed from: formals and loop registers, or `data` for all that lanes hold. */
  readonly roots: readonly string[];
  /** Set where it is 1 or 0, as this comes out. */
  readonly test?: Test;
}

export interface Test {
  readonly subject: Term;
  readonly accepts: (value: bigint) => boolean;
  /** The number at which `accepts` changes its mind. */
  readonly edge: bigint;
  /** The answer of `accepts` that passes the test. */
  readonly expected: boolean;
}

export type Value = bigint | Term;

/** Each comparison as one of three, and whether it agrees with that one. */
const comparisons: Partial<Record<BinaryOperator, [BinaryOperator, boolean]>> =
  {
    eq: ["eq", true],
    ne: ["eq", false],
    ltS: ["ltS", true],
    geS: ["ltS", false],
    ltU: ["ltU", true],
    geU: ["ltU", false],
  };

const idOf = (value: Value): string =>
  typeof value === "bigint" ? `${value}` : `#${value.id}`;

export class Terms {
  readonly #known = new Map<string, Term>();

  root(name: string): Term {
    return this.#named(name, [name]);
  }

  /** Equal to no other. */
  fresh(): Term {
    return this.#named(`#${this.#known.size}`, ["data"]);
  }

  applied(operation: string, operands: readonly Value[], test?: Test): Term {
    const roots = operands.flatMap((at) =>
      typeof at === "bigint" ? [] : at.roots,
    );
    const key = [operation, ...operands.map(idOf)].join(" ");
    return this.#named(key, [...new Set(roots)], test);
  }

  binary(operator: BinaryOperator, left: Value, right: Value): Value {
    const comparison = comparisons[operator];
    if (typeof left === "bigint") {
      if (typeof right === "bigint") return applyBinary(operator, left, right);
      if (comparison)
        return this.#tested(
          right,
          `${left} ${operator}`,
          left,
          (value) => applyBinary(operator, left, value) === 1n,
        );
    } else if (comparison && typeof right === "bigint") {
      return this.#tested(
        left,
        `${operator} ${right}`,
        right,
        (value) => applyBinary(operator, value, right) === 1n,
      );
    }
    if (!comparison) return this.applied(operator, [left, right]);

    const [plain, agrees] = comparison;
    const isSwapped = plain === "eq" && idOf(left) > idOf(right);
    const outcome = this.applied(
      plain,
      isSwapped ? [right, left] : [left, right],
    );
    return this.binary(agrees ? "ne" : "eq", outcome, 0n);
  }

  /** A test of a test is one of the same subject. */
  #tested(
    term: Term,
    name: string,
    edge: bigint,
    accepts: Test["accepts"],
  ): Value {
    const { test } = term;
    if (!test)
      return this.applied(name, [term], {
        subject: term,
        accepts,
        edge,
        expected: true,
      });

    if (accepts(1n) === accepts(0n)) return BigInt(accepts(1n));
    return accepts(1n) ? term : this.applied("not", [term], negated(test));
  }

  #named(key: string, roots: readonly string[], test?: Test): Term {
    const term = this.#known.get(key) ?? { id: this.#known.size, roots, test };
    this.#known.set(key, term);
    return term;
  }
}

export function negated(test: Test): Test {
  return { ...test, expected: !test.expected };
}

/** Whether one number passes all these tests of a subject. If one does, so does one beside an edge. */
export function canAllPass(tests: readonly Test[]): boolean {
  return [0n, 1n << 63n, ...tests.map(({ edge }) => edge)]
    .flatMap((edge) => [edge - 1n, edge, edge + 1n])
    .map((value) => BigInt.asIntN(64, value))
    .some((value) =>
      tests.every(({ accepts, expected }) => accepts(value) === expected),
    );
}

/**
 * Symbolic terms, by value numbering: two values that are computed alike are one term.
 *
 * Comparisons are normalised to a predicate on one term. So `ri0 < ri1` and `ri0 >= ri1` become
 * `x != 0` and `x == 0` for the same x, and are seen to contradict each other.
 */
import { applyBinary, type BinaryOperator } from "@linx/isa";

export interface SymbolicTerm {
  readonly id: number;
  /** What it is computed from: formals and loop registers, or `data` for all that lanes hold. */
  readonly roots: readonly string[];
  /** Set if the term is 1 where this holds, and else 0. */
  readonly predicate?: Predicate;
}

export interface Predicate {
  readonly subject: SymbolicTerm;
  readonly accepts: (value: bigint) => boolean;
  /** The constant that the subject is compared with. */
  readonly boundary: bigint;
  /** False for a negated predicate. */
  readonly expected: boolean;
}

export type Symbolic = bigint | SymbolicTerm;

/** Each comparison as a basic one, and false if it is the negation of that. */
const comparisons: Partial<Record<BinaryOperator, [BinaryOperator, boolean]>> =
  {
    eq: ["eq", true],
    ne: ["eq", false],
    ltS: ["ltS", true],
    geS: ["ltS", false],
    ltU: ["ltU", true],
    geU: ["ltU", false],
  };

const idOf = (value: Symbolic): string =>
  typeof value === "bigint" ? `${value}` : `#${value.id}`;

export class Terms {
  readonly #known = new Map<string, SymbolicTerm>();

  root(name: string): SymbolicTerm {
    return this.#named(name, [name]);
  }

  /** Equal to no other. */
  fresh(): SymbolicTerm {
    return this.#named(`#${this.#known.size}`, ["data"]);
  }

  applied(
    operation: string,
    operands: readonly Symbolic[],
    predicate?: Predicate,
  ): SymbolicTerm {
    const roots = operands.flatMap((at) =>
      typeof at === "bigint" ? [] : at.roots,
    );
    const key = [operation, ...operands.map(idOf)].join(" ");
    return this.#named(key, [...new Set(roots)], predicate);
  }

  binary(operator: BinaryOperator, left: Symbolic, right: Symbolic): Symbolic {
    const comparison = comparisons[operator];
    if (typeof left === "bigint" && typeof right === "bigint")
      return applyBinary(operator, left, right);
    if (!comparison) return this.applied(operator, [left, right]);

    if (typeof left === "bigint" && typeof right === "object") {
      const accepts = (x: bigint) => applyBinary(operator, left, x) === 1n;
      return this.#compared(right, `${left} ${operator}`, left, accepts);
    }
    if (typeof left === "object" && typeof right === "bigint") {
      const accepts = (x: bigint) => applyBinary(operator, x, right) === 1n;
      return this.#compared(left, `${operator} ${right}`, right, accepts);
    }

    const [plain, agrees] = comparison;
    const isSwapped = plain === "eq" && idOf(left) > idOf(right);
    const operands = isSwapped ? [right, left] : [left, right];
    const outcome = this.applied(plain, operands);
    return this.binary(agrees ? "ne" : "eq", outcome, 0n);
  }

  /** A comparison of a predicate with a constant is that predicate, its negation or a constant. */
  #compared(
    term: SymbolicTerm,
    name: string,
    boundary: bigint,
    accepts: Predicate["accepts"],
  ): Symbolic {
    const { predicate } = term;
    if (!predicate) {
      const own = { subject: term, accepts, boundary, expected: true };
      return this.applied(name, [term], own);
    }

    if (accepts(1n) === accepts(0n)) return BigInt(accepts(1n));
    return accepts(1n) ? term : this.applied("not", [term], negated(predicate));
  }

  #named(
    key: string,
    roots: readonly string[],
    predicate?: Predicate,
  ): SymbolicTerm {
    const id = this.#known.size;
    const term = this.#known.get(key) ?? { id, roots, predicate };
    this.#known.set(key, term);
    return term;
  }
}

export function negated(predicate: Predicate): Predicate {
  return { ...predicate, expected: !predicate.expected };
}

/** For predicates on one subject. If any number satisfies them all, one at or beside a boundary does. */
export function isSatisfiable(predicates: readonly Predicate[]): boolean {
  return [0n, 1n << 63n, ...predicates.map(({ boundary }) => boundary)]
    .flatMap((boundary) => [boundary - 1n, boundary, boundary + 1n])
    .map((value) => BigInt.asIntN(64, value))
    .some((value) =>
      predicates.every(({ accepts, expected }) => accepts(value) === expected),
    );
}

/**
 * The values of the IR: a DAG of the ISA's pure operators, whose leaves are constants and variables.
 *
 * Values are hash-consed and simplified as they are built, so equal values are the same object, and
 * `(x + 4) - 4` is `x`. A value belongs to no block: it is computed where a statement needs it.
 */
import { getOrInsert } from "@linx/diagnostics";
import { type Expression, expression, type Read } from "@linx/isa";
import { simplify, widthOf } from "./simplify.ts";

export type Value = Expression;

/** A parameter of a block, or the output of a statement. It is assigned in one place. */
export class Variable implements Read {
  readonly op = "read";
  /** It makes this an `Expression`, and means nothing. */
  readonly source = { file: "mask" } as const;
  /** All higher bits are zero. */
  readonly bits: number;
  /** Whether each lane has its own value. If not, it is uniform. */
  readonly isVarying: boolean;

  constructor(bits = 64, isVarying = false) {
    this.bits = bits;
    this.isVarying = isVarying;
  }
}

interface Facts {
  readonly number: number;
  readonly bits: number;
  readonly isVarying: boolean;
}

/** Gives the value of a node whose operands are values already, or undefined to keep the node. */
export type Rewrite = (node: Expression) => Expression | undefined;

export class Values {
  readonly #byKey = new Map<string, Value>();
  readonly #facts = new Map<Value, Facts>();

  /**
   * The value of an expression. `rewrite` sees each node that is not yet a value once, operands
   * first, and must replace those that are not pure, such as reads and loads.
   */
  of(root: Expression | number | bigint, rewrite?: Rewrite): Value {
    return this.converter(rewrite)(expression(root));
  }

  /** The same, for several expressions that may share a node, as the effects of an atomic share a load. */
  converter(rewrite?: Rewrite): (node: Expression) => Value {
    const done = new Map<Expression, Value>();
    const convert = (node: Expression): Value => {
      if (node instanceof Variable || this.#facts.has(node)) return node;
      return getOrInsert(done, node, () => {
        const rebuilt = withOperands(node, operandsOf(node).map(convert));
        const replacement = rewrite?.(rebuilt) ?? simplify(rebuilt, this);
        return replacement ? this.of(replacement) : this.#intern(rebuilt);
      });
    };
    return convert;
  }

  /** Known bits: all above so many are zero. */
  bitsOf(value: Value): number {
    return this.#factsOf(value).bits;
  }

  isVarying(value: Value): boolean {
    return this.#factsOf(value).isVarying;
  }

  #factsOf(value: Value): Facts {
    return getOrInsert(this.#facts, value, () => {
      const { bits, isVarying } = value as Variable;
      return { number: this.#facts.size, bits, isVarying };
    });
  }

  #intern(node: Expression): Value {
    const operands = operandsOf(node).map((each) => this.#factsOf(each));
    const key = `${operatorOf(node)} ${operands.map(({ number }) => number)}`;
    return getOrInsert(this.#byKey, key, () => {
      this.#facts.set(node, {
        number: this.#facts.size,
        bits: widthOf(node, this),
        isVarying: operands.some(({ isVarying }) => isVarying),
      });
      return node;
    });
  }
}

/** All that tells a node from another with the same operands. */
function operatorOf(node: Expression): string {
  switch (node.op) {
    case "constant":
      return `${node.value}`;
    case "extend":
      return `extend ${node.bits} ${node.signed}`;
    case "unary":
    case "binary":
      return node.operator;
    case "select":
      return node.op;
    case "float":
    case "convert":
      return JSON.stringify({ ...node, operands: 0, value: 0 });
    default:
      throw new Error(`a ${node.op} is no pure value`);
  }
}

export function operandsOf(node: Expression): readonly Expression[] {
  switch (node.op) {
    case "constant":
    case "read":
      return [];
    case "extend":
    case "unary":
    case "convert":
      return [node.value];
    case "binary":
      return [node.left, node.right];
    case "select":
      return [node.condition, node.ifTrue, node.ifFalse];
    case "load":
    case "aligned":
      return [node.address];
    case "fromLane":
      return [node.lane, node.value];
    case "float":
    case "intrinsic":
      return node.operands;
  }
}

/** The inverse of `operandsOf`. */
export function withOperands(
  node: Expression,
  operands: readonly Expression[],
): Expression {
  const [a, b, c] = operands as [Expression, Expression, Expression];
  switch (node.op) {
    case "constant":
    case "read":
      return node;
    case "extend":
    case "unary":
    case "convert":
      return { ...node, value: a };
    case "binary":
      return { ...node, left: a, right: b };
    case "select":
      return { ...node, condition: a, ifTrue: b, ifFalse: c };
    case "load":
    case "aligned":
      return { ...node, address: a };
    case "fromLane":
      return { ...node, lane: a, value: b };
    case "float":
    case "intrinsic":
      return { ...node, operands };
  }
}

/** The variables that some values are computed from. It skips the nodes in `seen`, and adds to them. */
export function variablesOf(
  roots: readonly Value[],
  seen = new Set<Value>(),
): Variable[] {
  const variables: Variable[] = [];
  const worklist = [...roots];
  for (let node = worklist.pop(); node; node = worklist.pop()) {
    if (seen.has(node)) continue;
    seen.add(node);
    if (node instanceof Variable) variables.push(node);
    else worklist.push(...operandsOf(node));
  }
  return variables;
}

/**
 * The values of the IR: a DAG of the ISA's pure operators, whose leaves are constants and variables.
 *
 * Values are hash-consed and simplified as they are built, so equal values are the same object, and
 * `(x + 4) - 4` is `x`. A value belongs to no block: it is computed where a statement needs it.
 */
import {
  type Constant,
  type Expression,
  expression,
  type Read,
} from "@linx/isa";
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
  readonly depth: number;
}

/** Gives the value of a node whose operands are values already, or undefined to keep the node. */
export type Rewrite = (node: Expression) => Expression | undefined;

// biome-ignore format: a list
const pure = new Set(["extend", "unary", "binary", "select", "float", "convert"]);

/** A mask. V8 does not box a number of 30 bits. */
const smallIntegers = 2 ** 30 - 1;

export class Values {
  readonly #constants = new Map<bigint, Value>();
  /** By a hash of the operands. */
  readonly #nodes = new Map<number, Value[]>();
  readonly #facts = new Map<Value, Facts>();

  /**
   * The value of an expression. `rewrite` sees each node that is not yet a value once, operands
   * first, and must replace those that are not pure, such as reads and loads.
   */
  of(root: Expression | number | bigint, rewrite?: Rewrite): Value {
    const node = expression(root);
    if (this.#isLeaf(node)) return this.#convert(node);

    const isShallow =
      !rewrite && operandsOf(node).every((each) => this.#isLeaf(each));
    return this.#convert(node, rewrite, isShallow ? undefined : new Map());
  }

  /** The same, for several expressions that may share a node, as the effects of an atomic share a load. */
  converter(rewrite?: Rewrite): (node: Expression) => Value {
    const done = new Map<Expression, Value>();
    return (node) => this.#convert(node, rewrite, done);
  }

  #convert(
    node: Expression,
    rewrite?: Rewrite,
    done?: Map<Expression, Value>,
  ): Value {
    if (node instanceof Variable || this.#facts.has(node)) return node;
    if (node.op === "constant") return this.#constant(node);
    const known = done?.get(node);
    if (known) return known;

    const operands = operandsOf(node).map((each) =>
      this.#convert(each, rewrite, done),
    );
    const rebuilt = withOperands(node, operands);
    const replacement = rewrite?.(rebuilt) ?? simplify(rebuilt, this);
    const value = replacement
      ? this.of(replacement)
      : this.#intern(rebuilt, operands);
    done?.set(node, value);
    return value;
  }

  /** Known bits: all above so many are zero. */
  bitsOf(value: Value): number {
    return this.#factsOf(value).bits;
  }

  isVarying(value: Value): boolean {
    return this.#factsOf(value).isVarying;
  }

  /** The most operators between it and a leaf. */
  depthOf(value: Value): number {
    return this.#factsOf(value).depth;
  }

  #isLeaf(node: Expression): boolean {
    return (
      node.op === "constant" ||
      node instanceof Variable ||
      this.#facts.has(node)
    );
  }

  #factsOf(value: Value): Facts {
    const { bits, isVarying } = value as Variable;
    return this.#facts.get(value) ?? this.#note(value, bits, isVarying);
  }

  #note(value: Value, bits: number, isVarying: boolean, depth = 0): Facts {
    const facts = { number: this.#facts.size, bits, isVarying, depth };
    this.#facts.set(value, facts);
    return facts;
  }

  #constant(node: Constant): Value {
    const known = this.#constants.get(node.value);
    if (known) return known;
    this.#constants.set(node.value, node);
    this.#note(node, widthOf(node, this), false);
    return node;
  }

  #intern(node: Expression, operands: readonly Value[]): Value {
    if (!pure.has(node.op)) throw new Error(`a ${node.op} is no pure value`);

    let hash = 0;
    let depth = 0;
    let isVarying = false;
    for (const operand of operands) {
      const facts = this.#factsOf(operand);
      hash = (Math.imul(hash, 1_000_003) + facts.number + 1) & smallIntegers;
      depth = Math.max(depth, facts.depth);
      isVarying ||= facts.isVarying;
    }

    const alike = this.#nodes.get(hash);
    const known = alike?.find((other) => areEqual(node, other));
    if (known) return known;

    if (alike) alike.push(node);
    else this.#nodes.set(hash, [node]);
    this.#note(node, widthOf(node, this), isVarying, depth + 1);
    return node;
  }
}

/** Whether two nodes apply one operator to the same values. */
function areEqual(a: Expression, b: Expression): boolean {
  if (a.op !== b.op) return false;
  const [first, second] = [operandsOf(a), operandsOf(b)];
  return (
    first.length === second.length &&
    first.every((operand, at) => operand === second[at]) &&
    operatorOf(a) === operatorOf(b)
  );
}

/** All that tells a node from another of its sort with the same operands. */
function operatorOf(node: Expression): string | number {
  switch (node.op) {
    case "extend":
      return node.signed ? -node.bits : node.bits;
    case "unary":
    case "binary":
      return node.operator;
    case "float":
    case "convert":
      return JSON.stringify({ ...node, operands: 0, value: 0 });
    default:
      return node.op;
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

/** The inverse of `operandsOf`. The commonest nodes are spelt out, since a spread of many shapes is slow. */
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
      return { op: "extend", bits: node.bits, signed: node.signed, value: a };
    case "unary":
    case "convert":
      return { ...node, value: a };
    case "binary":
      return { op: "binary", operator: node.operator, left: a, right: b };
    case "select":
      return { op: "select", condition: a, ifTrue: b, ifFalse: c };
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

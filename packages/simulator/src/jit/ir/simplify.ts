/** Constant folding, algebraic identities and known bits, for one node whose operands are simplified. */
import {
  applyBinary,
  applyExtend,
  applyUnary,
  type Binary,
  builders,
  type Expression,
  type Extend,
  expression,
  isComparison,
  type NumberType,
} from "@linx/isa";
import { formats } from "@linx/numerics";

const { add, and, shl, shrU } = builders;

export interface KnownBits {
  bitsOf(value: Expression): number;
}

const commutative = new Set(["add", "mul", "and", "or", "xor", "eq", "ne"]);
const floatTests = new Set(["eq", "ne", "lt", "ge"]);

/** Whether it gives 1 or 0. */
export function isTest(node: Expression): boolean {
  if (node.op === "float") return floatTests.has(node.operator);
  return node.op === "binary" && isComparison(node.operator);
}

export function constantOf(value: Expression): bigint | undefined {
  return value.op === "constant" ? value.value : undefined;
}

/** `x + 8` as `x` and 8. Simplification moves the constant of a sum to its root. */
export function splitConstant(value: Expression): [Expression, bigint] {
  if (value.op === "constant") return [expression(0), value.value];
  return value.op === "binary" &&
    value.operator === "add" &&
    value.right.op === "constant"
    ? [value.left, value.right.value]
    : [value, 0n];
}

/** A simpler expression with the same value, if there is one. */
export function simplify(
  node: Expression,
  known: KnownBits,
): Expression | undefined {
  switch (node.op) {
    case "extend":
      return simplifyExtend(node, known);
    case "unary":
      return node.value.op === "constant"
        ? expression(applyUnary(node.operator, node.value.value))
        : undefined;
    case "binary":
      return node.right.op === "constant"
        ? withConstant(node, node.right.value, known)
        : withoutConstant(node);
    case "select": {
      const { condition, ifTrue, ifFalse } = node;
      if (condition.op === "constant")
        return condition.value ? ifTrue : ifFalse;
      return ifTrue === ifFalse ? ifTrue : undefined;
    }
    default:
      return undefined;
  }
}

function simplifyExtend(
  node: Extend,
  known: KnownBits,
): Expression | undefined {
  const { value, bits, signed } = node;
  if (value.op === "constant")
    return expression(applyExtend(node, value.value));
  if (known.bitsOf(value) <= (signed ? bits - 1 : bits)) return value;
  return value.op === "extend" && value.bits >= bits
    ? { ...node, value: value.value }
    : undefined;
}

function withoutConstant(node: Binary): Expression | undefined {
  const { operator, left, right } = node;
  if (left.op === "constant" && commutative.has(operator))
    return { ...node, left: right, right: left };
  if (left === right && (operator === "and" || operator === "or")) return left;
  if (left === right && (operator === "sub" || operator === "xor"))
    return expression(0);
  if (operator !== "add" && operator !== "sub") return undefined;

  const [[a, first], [b, second]] = [splitConstant(left), splitConstant(right)];
  return first || second
    ? add({ ...node, left: a, right: b }, applyBinary(operator, first, second))
    : undefined;
}

function withConstant(
  node: Binary,
  constant: bigint,
  known: KnownBits,
): Expression | undefined {
  const { operator, left, right } = node;
  if (left.op === "constant")
    return expression(applyBinary(operator, left.value, constant));

  const [rest, term] = splitConstant(left);
  const bits = known.bitsOf(left);
  const isPowerOfTwo = constant > 0n && (constant & (constant - 1n)) === 0n;
  const exponent = (): bigint => applyUnary("ctz", constant);
  switch (operator) {
    case "add":
      return term || !constant ? add(rest, term + constant) : undefined;
    case "sub":
      return add(left, -constant);
    case "mul":
      if (isPowerOfTwo) return shl(left, exponent());
      return constant ? undefined : right;
    case "divU":
      return isPowerOfTwo ? shrU(left, exponent()) : undefined;
    case "remU":
      return isPowerOfTwo ? and(left, constant - 1n) : undefined;
    case "and":
      if (BigInt.asUintN(bits, ~constant) === 0n) return left;
      return constant ? undefined : right;
    case "ne":
      return bits === 1 && !constant ? left : undefined;
    case "shl":
      if (term)
        return add(shl(rest, constant), applyBinary("shl", term, constant));
      return constant ? undefined : left;
    case "or":
    case "xor":
    case "shrS":
    case "shrU":
      return constant ? undefined : left;
    default:
      return undefined;
  }
}

/** How many low bits of a node may be set. */
export function widthOf(node: Expression, known: KnownBits): number {
  switch (node.op) {
    case "constant":
      return node.value < 0n ? 64 : node.value.toString(2).length;
    case "extend":
      return node.signed ? 64 : node.bits;
    case "unary":
      return 7;
    case "binary":
      return Math.min(64, widthOfBinary(node, known));
    case "select":
      return Math.max(known.bitsOf(node.ifTrue), known.bitsOf(node.ifFalse));
    case "float":
      if (floatTests.has(node.operator)) return 1;
      return node.operator === "classify" ? 16 : widthOfType(node.type);
    case "convert":
      return widthOfType(node.to);
    default:
      return 64;
  }
}

function widthOfType(type: NumberType): number {
  if (typeof type === "object") return type.signed ? 64 : type.bits;
  // TF32 and HF32 lie in the top bits of an FP32.
  const { bits = 8 } = formats[type as keyof typeof formats] ?? {};
  return bits > 16 ? Math.max(bits, 32) : Math.max(bits, 8);
}

function widthOfBinary(node: Binary, known: KnownBits): number {
  const [left, right] = [known.bitsOf(node.left), known.bitsOf(node.right)];
  const constant = constantOf(node.right);
  const amount = constant === undefined ? undefined : Number(constant & 63n);
  switch (node.operator) {
    case "add":
      return Math.max(left, right) + 1;
    case "mul":
      return left + right;
    case "and":
      return Math.min(left, right);
    case "or":
    case "xor":
      return Math.max(left, right);
    case "shl":
      return left + (amount ?? 63);
    case "shrU":
      return Math.max(1, left - (amount ?? 0));
    case "shrS":
    case "remU":
      return left;
    case "sub":
    case "divS":
    case "divU":
    case "remS":
    case "rotateRight":
      return 64;
    default:
      return 1;
  }
}

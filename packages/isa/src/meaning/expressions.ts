/** Builders for meanings, so that a row reads like the manual's pseudo-code. */

import type { Source } from "../registers/registers.ts";
import type { RuleCode } from "../rules/index.ts";
import type {
  BinaryOperator,
  Constant,
  Effect,
  Expression,
  Float,
  FloatOperator,
  FloatType,
  IntegerType,
  IntrinsicName,
  Rounding,
  Space,
  UnaryOperator,
} from "./meaning.ts";
import { applyBinary } from "./operators.ts";

/** Wherever a builder takes an expression, a plain number will do. */
export type ExpressionLike = Expression | number | bigint;

export type Binary = (
  left: ExpressionLike,
  right: ExpressionLike,
) => Expression;

export function expression(value: ExpressionLike): Expression {
  if (typeof value === "object") return value;
  return { op: "constant", value: BigInt.asIntN(64, BigInt(value)) };
}

/** Stands for a number in the meaning of a symbolic instruction. */
export function symbol(name: string, ...operands: Expression[]): Expression {
  return { op: "constant", value: 0n, symbol: { name, operands } };
}

function isNumber(node: Expression): node is Constant {
  return node.op === "constant" && !node.symbol;
}

/** Constant folding: `folded(shl(n, 12))` is one constant, unless `n` is a symbol. */
export function folded(node: Expression): Expression {
  if (node.op !== "binary") return node;

  const [left, right] = [folded(node.left), folded(node.right)];
  return isNumber(left) && isNumber(right)
    ? expression(applyBinary(node.operator, left.value, right.value))
    : node;
}

/** A function of immediates. It gives a constant, or of symbols a call such as `ones(imml)`. */
export function constantFunction(
  name: string,
  compute: (...operands: bigint[]) => bigint,
): (...operands: ExpressionLike[]) => Expression {
  return (...given) => {
    const operands = given.map(expression);
    return operands.every(isNumber)
      ? expression(compute(...operands.map(({ value }) => value)))
      : symbol(name, ...operands);
  };
}

export function read(source: Source): Expression {
  return { op: "read", source };
}

function unary(operator: UnaryOperator): (value: ExpressionLike) => Expression {
  return (value) => ({ op: "unary", operator, value: expression(value) });
}

function binary(operator: BinaryOperator): Binary {
  return (left, right) => ({
    op: "binary",
    operator,
    left: expression(left),
    right: expression(right),
  });
}

/** Most offsets and shift amounts are zero, and need not be computed with. */
function skippingZero(operation: Binary): Binary {
  return (left, right) => {
    const amount = expression(right);
    const isZero = isNumber(amount) && amount.value === 0n;
    return isZero ? expression(left) : operation(left, amount);
  };
}

export const add = skippingZero(binary("add"));
export const sub = binary("sub");
export const mul = binary("mul");
export const divS = binary("divS");
export const divU = binary("divU");
export const remS = binary("remS");
export const remU = binary("remU");
export const and = binary("and");
export const or = skippingZero(binary("or"));
export const xor = binary("xor");
export const shl = skippingZero(binary("shl"));
export const shrS = skippingZero(binary("shrS"));
export const shrU = skippingZero(binary("shrU"));
export const rotateRight = skippingZero(binary("rotateRight"));
export const eq = binary("eq");
export const ne = binary("ne");
export const ltS = binary("ltS");
export const geS = binary("geS");
export const ltU = binary("ltU");
export const geU = binary("geU");
export const clz = unary("clz");
export const ctz = unary("ctz");
export const popcount = unary("popcount");

export const neg = (value: ExpressionLike): Expression => sub(0, value);
export const not = (value: ExpressionLike): Expression => xor(value, -1);

export function select(
  condition: ExpressionLike,
  ifTrue: ExpressionLike,
  ifFalse: ExpressionLike,
): Expression {
  return {
    op: "select",
    condition: expression(condition),
    ifTrue: expression(ifTrue),
    ifFalse: expression(ifFalse),
  };
}

export const maxS: Binary = (l, r) => select(ltS(l, r), r, l);
export const minS: Binary = (l, r) => select(ltS(l, r), l, r);
export const maxU: Binary = (l, r) => select(ltU(l, r), r, l);
export const minU: Binary = (l, r) => select(ltU(l, r), l, r);

/** The low `bits` of a value, extended again. `bits` is 8, 16, 32 or 64, or less than a byte. */
export function extend(
  value: ExpressionLike,
  bits: number,
  signed: boolean,
): Expression {
  if (bits === 64) return expression(value);
  if (bits < 8) return (signed ? shrS : shrU)(shl(value, 64 - bits), 64 - bits);
  return { op: "extend", bits, signed, value: expression(value) };
}

export const sext = (value: ExpressionLike, bits = 32): Expression =>
  extend(value, bits, true);
export const zext = (value: ExpressionLike, bits = 32): Expression =>
  extend(value, bits, false);

export function rangeOf({
  bits,
  signed,
}: IntegerType): [least: bigint, greatest: bigint] {
  const count = 1n << BigInt(bits);
  return signed ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
}

/** The nearest number of a type, to a 64-bit value that is signed or not. */
export function clamp(
  value: Expression,
  signed: boolean,
  to: IntegerType,
): Expression {
  const [least, greatest] = rangeOf(to);
  if (!signed) return minU(value, greatest);

  const raised = maxS(value, least);
  return to.bits === 64 ? raised : minS(raised, greatest);
}

/** The high half of an unsigned 128-bit product, from four 32-bit products. */
export function mulHighU(l: ExpressionLike, r: ExpressionLike): Expression {
  const [lHigh, lLow] = [shrU(l, 32), zext(l)];
  const [rHigh, rLow] = [shrU(r, 32), zext(r)];
  const inner = add(mul(lHigh, rLow), shrU(mul(lLow, rLow), 32));
  const outer = add(mul(lLow, rHigh), zext(inner));
  return add(add(mul(lHigh, rHigh), shrU(inner, 32)), shrU(outer, 32));
}

/** Read as unsigned, a negative factor is 2^64 too large: take the other factor off. */
export function mulHighS(l: ExpressionLike, r: ExpressionLike): Expression {
  const excess = add(and(shrS(l, 63), r), and(shrS(r, 63), l));
  return sub(mulHighU(l, r), excess);
}

export function load(
  address: ExpressionLike,
  size: number,
  signed: boolean,
  space: Space = "global",
): Expression {
  return { op: "load", space, address: expression(address), size, signed };
}

export function store(
  address: ExpressionLike,
  size: number,
  value: ExpressionLike,
  space: Space = "global",
): Effect {
  return {
    op: "store",
    space,
    address: expression(address),
    size,
    value: expression(value),
  };
}

export function aligned(
  address: Expression,
  size: number,
  rule: RuleCode,
): Expression {
  return { op: "aligned", address, size, rule };
}

/** Floating-point arithmetic in one type and one rounding mode. */
export type Arithmetic = (
  operator: FloatOperator,
  ...operands: Expression[]
) => Float;

export function arithmetic(
  type: FloatType,
  rounding: Rounding = "dynamic",
  saturate = false,
): Arithmetic {
  return (operator, ...operands) => ({
    op: "float",
    operator,
    type,
    rounding,
    // Negation is only ever a step of a fused form, and must keep an infinite addend.
    ...(saturate && operator !== "neg" && { saturate }),
    operands,
  });
}

export function signalling(comparison: Float): Expression {
  return { ...comparison, signals: true };
}

export function fromLane(lane: ExpressionLike, value: Expression): Expression {
  return { op: "fromLane", lane: expression(lane), value };
}

export function intrinsic(
  name: IntrinsicName,
  ...operands: ExpressionLike[]
): Expression {
  return { op: "intrinsic", name, operands: operands.map(expression) };
}

export function perform(
  name: IntrinsicName,
  ...operands: ExpressionLike[]
): Effect {
  return { op: "perform", value: intrinsic(name, ...operands) };
}

export function setCondition(value: Expression): Effect {
  return { op: "setCondition", value };
}

export function setTarget(value: Expression): Effect {
  return { op: "setTarget", value };
}

export function branch(
  condition: ExpressionLike,
  target: ExpressionLike,
): Effect {
  return {
    op: "branch",
    condition: expression(condition),
    target: expression(target),
  };
}

export function refuse(rule: RuleCode, reason: string, help?: string): Effect {
  return { op: "refuse", rule, reason, help };
}

/** Refuses an immediate above the last to which the manual gives a meaning. */
export function reservedAbove(
  last: number,
  given: ExpressionLike,
  noun: string,
): Effect[] {
  const code = expression(given);
  if (!isNumber(code) || code.value <= last) return [];
  return [
    refuse(
      "illegal-instruction",
      `${noun} ${code.value} is reserved`,
      `only 0 to ${last} have a meaning here`,
    ),
  ];
}

/** The value of an expression, as a signed 64-bit integer. */
import { hex } from "@linx/diagnostics";
import type {
  Aligned,
  BinaryOperator,
  Expression,
  IntrinsicName,
  Load,
  Source,
  UnaryOperator,
} from "@linx/isa";
import { Trap } from "../stops.ts";
import { convert, floatOperation } from "./floats.ts";

/** Where an expression's leaves get their values: a scalar block, or one lane of a group. */
export interface Scope {
  read(source: Source): bigint;
  load(access: Load, address: bigint): bigint;
  /** Evaluates `value` for another lane. */
  fromLane(lane: bigint, value: Expression): bigint;
  intrinsic(name: IntrinsicName, operands: bigint[]): bigint;
}

const signed = (value: bigint): bigint => BigInt.asIntN(64, value);
const unsigned = (value: bigint): bigint => BigInt.asUintN(64, value);
const bit = (condition: boolean): bigint => (condition ? 1n : 0n);
const digits = (value: bigint): string => unsigned(value).toString(2);

const unary: Readonly<Record<UnaryOperator, (value: bigint) => number>> = {
  clz: (value) => (value === 0n ? 64 : 64 - digits(value).length),
  ctz: (value) => (value === 0n ? 64 : digits(value & -value).length - 1),
  popcount: (value) => digits(value).replaceAll("0", "").length,
};

// biome-ignore format: a table
const binary: Readonly<Record<BinaryOperator, (l: bigint, r: bigint) => bigint>> = {
  add:  (l, r) => l + r,
  sub:  (l, r) => l - r,
  mul:  (l, r) => l * r,
  divS: (l, r) => (r === 0n ? -1n : l / r),
  divU: (l, r) => (r === 0n ? -1n : unsigned(l) / unsigned(r)),
  remS: (l, r) => (r === 0n ? l : l % r),
  remU: (l, r) => (r === 0n ? l : unsigned(l) % unsigned(r)),
  and:  (l, r) => l & r,
  or:   (l, r) => l | r,
  xor:  (l, r) => l ^ r,
  shl:  (l, r) => l << (r & 63n),
  shrS: (l, r) => l >> (r & 63n),
  shrU: (l, r) => unsigned(l) >> (r & 63n),
  rotateRight: (l, r) => ((l << 64n) | unsigned(l)) >> (r & 63n),
  eq:   (l, r) => bit(l === r),
  ne:   (l, r) => bit(l !== r),
  ltS:  (l, r) => bit(l < r),
  geS:  (l, r) => bit(l >= r),
  ltU:  (l, r) => bit(unsigned(l) < unsigned(r)),
  geU:  (l, r) => bit(unsigned(l) >= unsigned(r)),
};

export function evaluate(node: Expression, scope: Scope): bigint {
  switch (node.op) {
    case "constant":
      return node.value;
    case "read":
      return scope.read(node.source);
    case "extend": {
      const value = evaluate(node.value, scope);
      return node.signed
        ? BigInt.asIntN(node.bits, value)
        : BigInt.asUintN(node.bits, value);
    }
    case "unary":
      return BigInt(unary[node.operator](evaluate(node.value, scope)));
    case "binary":
      return signed(
        binary[node.operator](
          evaluate(node.left, scope),
          evaluate(node.right, scope),
        ),
      );
    case "select": {
      const [condition, ifTrue, ifFalse] = evaluateAll(
        [node.condition, node.ifTrue, node.ifFalse],
        scope,
      );
      return (condition !== 0n ? ifTrue : ifFalse) as bigint;
    }
    case "load":
      return scope.load(node, evaluate(node.address, scope));
    case "aligned":
      return requireAligned(node, evaluate(node.address, scope));
    case "float":
      return floatOperation(node, evaluateAll(node.operands, scope));
    case "convert":
      return convert(node, evaluate(node.value, scope));
    case "fromLane":
      return scope.fromLane(evaluate(node.lane, scope), node.value);
    case "intrinsic":
      return scope.intrinsic(node.name, evaluateAll(node.operands, scope));
  }
}

function evaluateAll(nodes: readonly Expression[], scope: Scope): bigint[] {
  return nodes.map((node) => evaluate(node, scope));
}

export function requireAligned(
  { size, rule }: Aligned,
  address: bigint,
): bigint {
  if (address % BigInt(size) === 0n) return address;
  throw new Trap(
    rule,
    `the address ${hex(unsigned(address))} is not a multiple of ${size}`,
  );
}

/**
 * Lowers an expression to WebAssembly that computes one i64, with each node computed once into a
 * local. Floating point that WebAssembly lacks borrows the SIMD builder's sequence, or calls a helper.
 */
import { getOrInsert } from "@linx/diagnostics";
import {
  type Aligned,
  allTypes,
  type Binary,
  type Convert,
  type Expression,
  type Float,
  type FromLane,
  isComparison,
  type Load,
  type NumberType,
  type Source,
} from "@linx/isa";
import { convert, floatOperation } from "../interpreter/floats.ts";
import { lowerNative } from "./native-floats.ts";
import { GraphWriter, simd, type Vector } from "./simd/graph.ts";
import { operationLanes, splatLanes } from "./simd/operations.ts";
import { type FunctionWriter, op, types } from "./wasm.ts";

/** A function of the host that translated code can call. */
export type Helper = (a: bigint, b: bigint, c: bigint) => bigint;

/** Registers a helper, and returns the number by which translated code calls it. */
export type AddHelper = (work: Helper) => number;

/** Where an expression's leaves come from. Each leaves a value on the stack. Addresses come in locals. */
export interface Leaves {
  read(source: Source): void;
  load(access: Load, address: number): void;
  fromLane(node: FromLane): void;
  /** Writes code that never comes back. */
  misaligned(node: Aligned, address: number): void;
  /** If given, it is asked first whether a local holds a node already. */
  readonly localOf?: (node: Expression) => number | undefined;
  /** If given, it lowers all floating point, so that CSTATE's flags and rounding mode are honoured. */
  readonly float?: (node: Float | Convert, operands: number[]) => void;
}

const signExtensions = { 8: op.extend8S, 16: op.extend16S, 32: op.extend32S };

export class Lowering {
  readonly #code: FunctionWriter;
  readonly #leaves: Leaves;
  readonly #addHelper: AddHelper;
  readonly #graphs: GraphWriter;
  /** Locals for values within one instruction, of which the first `#used` are taken. */
  readonly #temporaries: number[] = [];
  #used = 0;
  /** The local that holds each node. The WebAssembly compiler folds the copies away. */
  #computed = new Map<Expression, number>();

  constructor(code: FunctionWriter, leaves: Leaves, addHelper: AddHelper) {
    this.#code = code;
    this.#leaves = leaves;
    this.#addHelper = addHelper;
    this.#graphs = new GraphWriter(code);
  }

  /** Frees the temporaries, and forgets what they held. */
  reset(): void {
    this.#used = 0;
    if (this.#computed.size > 0) this.#computed.clear();
  }

  /** Writes code that shares no computed values with the code around it: for another lane, or in a branch. */
  inOwnScope(write: () => void): void {
    const outer = this.#computed;
    this.#computed = new Map();
    write();
    this.#computed = outer;
  }

  temporary(): number {
    this.#temporaries[this.#used] ??= this.#code.local(types.i64);
    return this.#temporaries[this.#used++] as number;
  }

  /** An expression that stands for whatever a local holds. */
  placeholder(local: number): Expression {
    // Nodes are told apart by identity, and this one is never computed.
    const node: Expression = { op: "read", source: { file: "mask" } };
    this.#computed.set(node, local);
    return node;
  }

  /** A local that holds the value. */
  local(node: Expression): number {
    const known = this.#leaves.localOf?.(node);
    if (known !== undefined) return known;

    return getOrInsert(this.#computed, node, () => {
      this.compute(node);
      const local = this.temporary();
      this.#code.set(local);
      return local;
    });
  }

  /** Leaves the value on the stack. */
  push(node: Expression): void {
    if (node.op === "constant") this.#code.i64(node.value);
    else this.#code.get(this.local(node));
  }

  /** Calls a helper with up to three locals, and leaves its result on the stack. */
  callHelper(work: Helper, ...[a, b, c]: number[]): void {
    const code = this.#code;
    code.i32(this.#addHelper(work));
    for (const local of [a, b, c]) {
      if (local === undefined) code.i64(0);
      else code.get(local);
    }
    code.emit(op.call, 0);
  }

  /** The same, for a helper with no result. */
  runHelper(work: (a: bigint, b: bigint) => void, ...locals: number[]): void {
    const helper: Helper = (a, b) => {
      work(a, b);
      return 0n;
    };
    this.callHelper(helper, ...locals);
    this.#code.emit(op.drop);
  }

  /** Leaves the value on the stack, and in no local. */
  compute(node: Expression): void {
    const code = this.#code;
    switch (node.op) {
      case "constant":
        code.i64(node.value);
        return;
      case "read":
        this.#leaves.read(node.source);
        return;
      case "extend":
        this.push(node.value);
        if (node.signed)
          code.emit(signExtensions[node.bits as keyof typeof signExtensions]);
        else code.i64((1n << BigInt(node.bits)) - 1n).emit(op.and);
        return;
      case "unary":
        this.push(node.value);
        code.emit(op[node.operator]);
        return;
      case "binary":
        this.#binary(node);
        return;
      case "select":
        for (const operand of [node.ifTrue, node.ifFalse, node.condition])
          this.push(operand);
        code.i64(0).emit(op.ne, op.select);
        return;
      case "load":
        this.#leaves.load(node, this.local(node.address));
        return;
      case "aligned": {
        const address = this.local(node.address);
        const lowBits = node.size - 1;
        code.get(address).i64(lowBits).emit(op.and, op.wrap);
        code.when(() => this.#leaves.misaligned(node, address)).get(address);
        return;
      }
      case "float":
      case "convert":
        this.#float(node);
        return;
      case "fromLane":
        this.#leaves.fromLane(node);
        return;
      case "intrinsic":
        throw new Error(`${node.name} is for the interpreter`);
    }
  }

  #binary({ operator, left, right }: Binary): void {
    if (operator.startsWith("div") || operator.startsWith("rem")) {
      this.#division(operator, this.local(left), this.local(right));
      return;
    }
    this.push(left);
    this.push(right);
    this.#code.emit(op[operator]);
    if (isComparison(operator)) this.#code.emit(op.extendU);
  }

  /** WebAssembly traps on a zero divisor and on a quotient that overflows. Linx does neither. */
  #division(operator: Binary["operator"], left: number, right: number): void {
    const code = this.#code;
    const divide = (): void =>
      void code.get(left).get(right).emit(op[operator]);
    const negate = (): void => void code.i64(0).get(left).emit(op.sub);
    const byZero = (): void =>
      void (operator.startsWith("div") ? code.i64(-1) : code.get(left));
    const byNonzero = (): void => {
      code.get(right).i64(-1).emit(op.eq);
      code.either(types.i64, negate, divide);
    };

    code.get(right).emit(op.eqz);
    code.either(types.i64, byZero, operator === "divS" ? byNonzero : divide);
  }

  #float(node: Float | Convert): void {
    const operands = node.op === "float" ? node.operands : [node.value];
    const locals = operands.map((operand) => this.local(operand));
    if (this.#leaves.float) this.#leaves.float(node, locals);
    else if (!lowerNative(this.#code, node, locals, this.temporary()))
      this.#inSimdOrHelper(node, locals);
  }

  /** Computes in the first lane of a vector, if SIMD has the operation and its guard holds, and otherwise calls a helper. */
  #inSimdOrHelper(node: Float | Convert, locals: number[]): void {
    const code = this.#code;
    const callExact = (): void => this.callHelper(helperFor(node), ...locals);
    let failures: Vector | undefined;
    const lanes = operationLanes(
      node,
      (operand) => splatLanes(operand, this.local(operand)),
      (guarded) => {
        failures = guarded;
      },
    );
    if (!lanes) {
      callExact();
      return;
    }

    this.#graphs.reset();
    const value = this.#graphs.compute(lanes.wide[0]);
    const extract = (): void =>
      void code.get(value).simd(simd.i64.extract).emit(0);
    if (failures) {
      code.get(this.#graphs.compute(failures)).simd(simd.v128.anyTrue);
      code.either(types.i64, callExact, extract);
    } else extract();
  }
}

/** Memoises a function of a type of up to 16 bits. `work` must ignore the bits above those. */
function memoizeNarrow(
  type: NumberType,
  work: (value: bigint) => bigint,
): (value: bigint) => bigint {
  const { bits = 64 } =
    typeof type === "object"
      ? type
      : (allTypes.find(({ number }) => number === type) ?? {});
  if (bits > 16) return work;

  const results = new Map<number, bigint>();
  const compute = (key: number): bigint => work(BigInt(key));
  return (value) =>
    getOrInsert(results, Number(BigInt.asUintN(bits, value)), compute);
}

/** Computes the operation with the interpreter's exact arithmetic. */
function helperFor(node: Float | Convert): Helper {
  if (node.op === "convert")
    return memoizeNarrow(node.from, (a) => convert(node, a));
  return node.operands.length === 1
    ? memoizeNarrow(node.type, (a) => floatOperation(node, [a]))
    : (...operands) => floatOperation(node, operands);
}

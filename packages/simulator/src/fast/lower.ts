/**
 * Lowers the meaning of one instruction to WebAssembly.
 *
 * Only the ordinary case is translated. An access that is outside the window,
 * misaligned or at a device bails out before its instruction has had any effect,
 * and the interpreter takes the instruction from the top. So traps are found and
 * worded in one place, and the engines cannot differ on them.
 */
import type {
  Binary,
  Convert,
  Effect,
  Expression,
  Float,
  Store,
} from "@linx/isa";
import type { AddressRange, Memory } from "../memory.ts";
import { lowerNativeFloat } from "./native-floats.ts";
import type { ScalarState } from "./scalar-state.ts";
import { type FunctionWriter, op, types } from "./wasm.ts";

export interface LoweringContext {
  readonly code: FunctionWriter;
  readonly state: ScalarState;
  readonly memory: Memory;
  /** The number under which `compute` will work out this node. */
  readonly delegate: (node: Float | Convert) => number;
}

/** What differs from one instruction to the next. */
export interface Site {
  readonly bailOut: () => void;
  /** Takes the local that holds the value of a setc instruction. */
  readonly setArgument: (effect: Effect, value: number) => void;
}

const loads = {
  signed: { 1: op.load8S, 2: op.load16S, 4: op.load32S, 8: op.load64 },
  unsigned: { 1: op.load8U, 2: op.load16U, 4: op.load32U, 8: op.load64 },
};
const stores = { 1: op.store8, 2: op.store16, 4: op.store32, 8: op.store64 };
const signExtensions = { 8: op.extend8S, 16: op.extend16S, 32: op.extend32S };
const comparisons = new Set(["eq", "ne", "ltS", "geS", "ltU", "geU"]);

type Size = keyof typeof stores;

export class Lowering {
  readonly #context: LoweringContext;
  readonly #code: FunctionWriter;
  /** Locals for values within one instruction, of which the first `#used` are taken. */
  readonly #temporaries: number[] = [];
  #used = 0;
  /** Every node is computed once, into a local. The compiler folds the copies away. */
  readonly #computed = new Map<Expression, number>();
  #site!: Site;

  constructor(context: LoweringContext) {
    this.#context = context;
    this.#code = context.code;
  }

  instruction(effects: readonly Effect[], site: Site): void {
    this.#site = site;
    this.#used = 0;
    this.#computed.clear();

    const values = effects.map((effect) =>
      "value" in effect ? this.#local(effect.value) : 0,
    );
    const offsets = effects.map((effect) =>
      effect.op === "store" ? this.#storeOffset(effect) : 0,
    );

    const { memory, state } = this.#context;
    effects.forEach((effect, index) => {
      const value = values[index] as number;
      if (effect.op === "store") {
        this.#code
          .get(offsets[index] as number)
          .emit(op.wrap)
          .get(value);
        this.#code.access(
          stores[effect.size as Size],
          memory.freelyWritable.start + memory.bias,
        );
      } else if (effect.op !== "write") {
        site.setArgument(effect, value);
      } else if (effect.to.file === "ggpr") {
        state.writeGgpr(effect.to.index, value);
      } else if (effect.to.file === "queue") {
        state.push(effect.to.queue, value);
      }
    });
  }

  #temporary(): number {
    this.#temporaries[this.#used] ??= this.#code.local(types.i64);
    return this.#temporaries[this.#used++] as number;
  }

  #local(node: Expression): number {
    const known = this.#computed.get(node);
    if (known !== undefined) return known;

    this.#compute(node);
    const local = this.#temporary();
    this.#code.set(local);
    this.#computed.set(node, local);
    return local;
  }

  #push(node: Expression): void {
    if (node.op === "constant" || node.op === "read") this.#compute(node);
    else this.#code.get(this.#local(node));
  }

  #compute(node: Expression): void {
    const code = this.#code;
    const { memory, state } = this.#context;

    switch (node.op) {
      case "constant":
        code.i64(node.value);
        return;
      case "read":
        if (node.source.file === "queue")
          state.readEntry(node.source.queue, node.source.distance);
        if (node.source.file === "ggpr") state.readGgpr(node.source.index);
        return;
      case "extend":
        this.#push(node.value);
        if (node.signed)
          code.emit(signExtensions[node.bits as keyof typeof signExtensions]);
        else code.i64((1n << BigInt(node.bits)) - 1n).emit(op.and);
        return;
      case "unary":
        this.#push(node.value);
        code.emit(op[node.operator]);
        return;
      case "binary":
        this.#binary(node);
        return;
      case "select":
        for (const operand of [node.ifTrue, node.ifFalse, node.condition])
          this.#push(operand);
        code.i64(0).emit(op.ne, op.select);
        return;
      case "load": {
        const opcode =
          loads[node.signed ? "signed" : "unsigned"][node.size as Size];
        code
          .get(this.#offsetIn(memory.window, node.address, node.size))
          .emit(op.wrap);
        code.access(opcode, memory.window.start + memory.bias);
        return;
      }
      case "aligned":
        this.#push(node.address);
        code
          .i64(node.size - 1)
          .emit(op.and, op.wrap)
          .when(this.#site.bailOut);
        this.#push(node.address);
        return;
      case "float":
        this.#float(node, node.operands);
        return;
      case "convert":
        this.#float(node, [node.value]);
        return;
      case "fromLane":
      case "intrinsic":
        throw new Error(`${node.op} is for the interpreter`);
    }
  }

  #binary({ operator, left, right }: Binary): void {
    if (operator.startsWith("div") || operator.startsWith("rem")) {
      this.#division(operator, this.#local(left), this.#local(right));
      return;
    }
    this.#push(left);
    this.#push(right);
    this.#code.emit(op[operator]);
    if (comparisons.has(operator)) this.#code.emit(op.extendU);
  }

  /** WebAssembly traps on a zero divisor and on a quotient that overflows. Linx does neither. */
  #division(operator: Binary["operator"], left: number, right: number): void {
    const code = this.#code;
    const divide = (): void =>
      void code.get(left).get(right).emit(op[operator]);
    const negate = (): void => void code.i64(0).get(left).emit(op.sub);
    const byZero = (): void =>
      void (operator.startsWith("div") ? code.i64(-1) : code.get(left));
    const byNonzero = (): void =>
      void code
        .get(right)
        .i64(-1)
        .emit(op.eq)
        .either(types.i64, negate, divide);

    code
      .get(right)
      .emit(op.eqz)
      .either(types.i64, byZero, operator === "divS" ? byNonzero : divide);
  }

  #float(node: Float | Convert, operands: readonly Expression[]): void {
    const code = this.#code;
    const locals = operands.map((operand) => this.#local(operand));
    if (
      node.op === "float" &&
      lowerNativeFloat(code, node, locals, this.#temporary())
    )
      return;

    code.i32(this.#context.delegate(node));
    for (const local of [locals[0], locals[1], locals[2]]) {
      if (local === undefined) code.i64(0);
      else code.get(local);
    }
    code.emit(op.call, 0);
  }

  #storeOffset({ address, size }: Store): number {
    return this.#offsetIn(this.#context.memory.freelyWritable, address, size);
  }

  /** One unsigned comparison checks both ends of the range. */
  #offsetIn(
    { start, end }: AddressRange,
    address: Expression,
    size: number,
  ): number {
    this.#push(address);
    const offset = this.#temporary();
    this.#code.i64(-start).emit(op.add).tee(offset);
    this.#code
      .i64(end - start - size)
      .emit(op.gtU)
      .when(this.#site.bailOut);
    return offset;
  }
}

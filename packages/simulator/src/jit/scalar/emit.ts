/** Emits the IR of a region as a WebAssembly function, whose parameter is the size of the host's stack so far. */
import type { AddressRange } from "../../state/memory.ts";
import { codeRange } from "../../state/memory-map.ts";
import type { JitContext } from "../host.ts";
import { type Backend, Emitter } from "../ir/emit.ts";
import { constantOf, splitConstant } from "../ir/simplify.ts";
import type { Value } from "../ir/values.ts";
import { exchange, sideExited } from "../layout.ts";
import { FunctionWriter, type Label, op, types } from "../wasm.ts";
import { pushComputedEntry, pushEntry } from "./entries.ts";
import { floatsWithFlags } from "./float-flags.ts";
import { lengthOf, type Node } from "./regions/region.ts";
import type { SideExit } from "./side-exits.ts";
import type { Block, Guard, Statement, Transfer } from "./statements.ts";

const stackUsed = 0;
/** In bytes. A call beyond this unwinds its callers first. */
const maxStackUsed = 1 << 18;
/** Accesses through one base share an address, to which each adds less than this. Memory starts higher. */
const nearOffsets = 4096n;

const sideExitLabel: Label = {};

export interface EmitOptions {
  /** Whether it reaches other functions through the host's relay. */
  readonly isRelayed: boolean;
  /** Registers a side exit, and returns its number. */
  readonly numberOf: (exit: SideExit) => number;
}

export class RegionEmitter implements Backend<Statement> {
  readonly #code = new FunctionWriter();
  readonly #emitter: Emitter;
  readonly #codeRange: AddressRange;
  readonly #entry: bigint;
  /** An estimate for unoptimised code, which has a slot for each local. */
  readonly #frameBytes: number;
  readonly #options: EmitOptions;

  constructor(
    nodes: readonly Node[],
    { machine, host, floatFlags }: JitContext,
    options: EmitOptions,
  ) {
    const code = this.#code;
    const { addHelper } = host;
    const float = floatFlags && floatsWithFlags(code, addHelper, floatFlags);
    this.#emitter = new Emitter(code, addHelper, float);
    this.#codeRange = codeRange(machine.image);
    this.#entry = BigInt((nodes[0] as Node).block.address);
    this.#frameBytes = 128 + 16 * lengthOf(nodes);
    this.#options = options;
  }

  codeSection(entry: Block): Uint8Array<ArrayBuffer> {
    const code = this.#code;
    const body = (): void => {
      this.#emitter.graph(entry, this);
      code.emit(op.unreachable);
    };

    // Only a side exit branches out of the body, with its number on the stack.
    code.storeSlot(exchange.sideExit, () =>
      code.within(op.block, sideExitLabel, body, types.i64),
    );
    return code
      .storeSlot(exchange.pc, () => code.i64(sideExited))
      .codeSection();
  }

  statement(statement: Statement): void {
    const emitter = this.#emitter;
    const code = this.#code;
    switch (statement.kind) {
      case "load": {
        const { inputs, outputs, size, signed } = statement;
        code.load(size, signed, this.#pushAddress(inputs[0]));
        emitter.define(outputs[0] as Value);
        return;
      }
      case "store": {
        const [address, value] = statement.inputs;
        const offset = this.#pushAddress(address);
        emitter.push(value).store(statement.size, offset);
        return;
      }
      case "copy":
      case "fill":
        for (const input of statement.inputs) emitter.pushLow(input);
        code[statement.kind]();
        return;
      case "guard":
        this.#guard(statement);
        return;
      case "ask": {
        const [condition, argument] = statement.inputs;
        const local = emitter.local(argument);
        const call = (): void =>
          emitter.lowering.callHelper(statement.helper, local);
        emitter
          .pushCondition(condition)
          .either(types.i64, call, () => code.i64(0));
        emitter.define(statement.outputs[0] as Value);
        return;
      }
      case "compute":
        this.#compute(statement.inputs);
        for (const output of statement.outputs) {
          emitter.push(statement.inputs[0] as Value);
          emitter.define(output);
        }
        return;
      case "call":
      case "jump":
        this.#transfer(statement);
        return;
      case "continue":
        code.get(stackUsed);
        this.#throughTable(op.returnCallIndirect, () =>
          code.i32(statement.index),
        );
        return;
      case "launch":
        code.i32(statement.service ?? 0);
        this.#throughTable(op.callIndirect, () => code.i32(statement.index));
        return;
      case "check":
        throw new Error("a check has not been lowered");
    }
  }

  /** Leaves an i32 on the stack, and returns the offset from it. */
  #pushAddress(address: Value): number {
    const [base, sum] = splitConstant(address);
    const constant = BigInt.asUintN(32, sum);
    const offset = constant % nearOffsets;
    if (base.op === "constant") {
      this.#code.i32(0);
      return Number(constant);
    }
    this.#emitter
      .pushLow(base)
      .i32(Number(constant - offset))
      .emit(op.add32);
    return Number(offset);
  }

  /** A value plus a constant is left to be computed where it is used. */
  #compute(values: readonly Value[]): void {
    for (const value of values) {
      const [base] = splitConstant(value);
      if (base.op !== "constant") this.#emitter.local(base);
    }
  }

  /** What the exit stores is computed before it, or else each exit would compute it all again. */
  #guard({ inputs, conditions, exit }: Guard): void {
    const emitter = this.#emitter;
    const code = this.#code;
    const [passed, failed]: Label[] = [{}, {}];
    const test = (): void => {
      for (const condition of conditions)
        emitter.pushCondition(condition).branch(failed, op.brIf);
      code.branch(passed);
    };

    this.#compute(inputs);
    code.within(op.block, passed, () =>
      emitter.inScope(() => {
        code.within(op.block, failed, () => emitter.inScope(test));
        if (exit) this.#sideExit(exit);
        else code.emit(op.return);
      }),
    );
  }

  #sideExit(exit: SideExit): void {
    const code = this.#code;
    for (const [slot, value] of exit.saved)
      code.storeSlot(slot, () => this.#emitter.push(value));
    code.i64(this.#options.numberOf(exit)).branch(sideExitLabel);
  }

  #transfer({ kind, inputs: [target] }: Transfer): void {
    const code = this.#code;
    if (kind === "jump") {
      code.get(stackUsed);
      this.#throughTable(op.returnCallIndirect, () => this.#pushEntry(target));
      return;
    }

    code.get(stackUsed).i32(maxStackUsed).emit(op.geU32);
    code.when(() => code.emit(op.return));
    code.get(stackUsed).i32(this.#frameBytes).emit(op.add32);
    if (constantOf(target) === this.#entry) code.callItself();
    else this.#throughTable(op.callIndirect, () => this.#pushEntry(target));
  }

  #throughTable(opcode: number, pushIndex: () => FunctionWriter): void {
    const code = this.#code;
    if (this.#options.isRelayed)
      code
        .storeSlot(exchange.relayed, () => pushIndex().emit(op.extendU))
        .i32(0);
    else pushIndex();
    code.emit(opcode, 0, 0);
  }

  #pushEntry(target: Value): FunctionWriter {
    const code = this.#code;
    if (target.op === "constant")
      pushEntry(code, this.#codeRange, Number(target.value));
    else pushComputedEntry(code, this.#codeRange, this.#emitter.local(target));
    return code;
  }
}

/**
 * Emits a graph and its uniform values as WebAssembly. The translator emits its own statements.
 *
 * WebAssembly has only structured control flow, which Norman Ramsey's translation ("Beyond
 * Relooper", 2022) gets from the dominator tree. An if-else A → B, C → D becomes
 * `block { A; if { B; br 1 }; C; br 0 }; D`.
 *
 * A value is computed into an i64 local at its first use, and serves all that this point dominates.
 */
import { type AddHelper, type Leaves, Lowering } from "../lower.ts";
import { type FunctionWriter, op, types } from "../wasm.ts";
import type { Block, Edge, Statement } from "./graph.ts";
import { isTest } from "./simplify.ts";
import { operandsOf, type Value, Variable } from "./values.ts";

export interface Backend<S extends Statement> {
  statement(statement: S): void;
  /** Passes the varying arguments of an edge that is being taken. */
  passVarying?(edge: Edge<S>): void;
}

export class Emitter {
  readonly code: FunctionWriter;
  /** Lowers one operator at a time, so it meets no leaves. */
  readonly lowering: Lowering;
  readonly #homes = new Map<Value, number>();
  /** The values in scope, oldest first. Each has the local at the same index of `#locals`. */
  readonly #inScope: Value[] = [];
  readonly #locals: number[] = [];

  constructor(
    code: FunctionWriter,
    addHelper: AddHelper,
    float?: Leaves["float"],
  ) {
    const localOf = (value: Value): number | undefined =>
      this.#homes.get(value);
    this.code = code;
    this.lowering = new Lowering(code, { float, localOf } as Leaves, addHelper);
  }

  /** A local that holds the value. */
  local(value: Value): number {
    const known = this.#homes.get(value);
    if (known !== undefined) return known;
    if (value instanceof Variable) throw new Error("a variable has no value");

    this.#compute(value);
    return this.define(value);
  }

  /** Leaves the value on the stack. */
  push(value: Value): FunctionWriter {
    return value.op === "constant"
      ? this.code.i64(value.value)
      : this.code.get(this.local(value));
  }

  /** Leaves its low half on the stack, as an i32. */
  pushLow(value: Value): FunctionWriter {
    return this.push(value).emit(op.wrap);
  }

  /** Leaves on the stack whether it is not zero, as an i32. */
  pushCondition(value: Value): FunctionWriter {
    if (!isTest(value)) return this.push(value).i64(0).emit(op.ne);

    // V8 fuses a comparison with its branch through a wrap, but not through a test against zero.
    if (this.#homes.has(value)) this.push(value);
    else this.#compute(value);
    return this.code.emit(op.wrap);
  }

  /** Takes a value from the stack, and returns its local. */
  define(value: Value): number {
    const local = this.#allocate(value);
    this.code.set(local);
    return local;
  }

  /** For code that does not always run: what it computes is forgotten after it. */
  inScope(write: () => void): void {
    const outer = this.#inScope.length;
    write();
    for (const value of this.#inScope.splice(outer)) this.#homes.delete(value);
  }

  /** Emits `if (condition) write`. */
  when(condition: Value, write: () => void): void {
    this.pushCondition(condition).when(() => this.inScope(write));
  }

  /** Emits the graph that starts at `entry`. Control never falls out of it. */
  graph<S extends Statement>(entry: Block<S>, backend: Backend<S>): void {
    const { code } = this;

    /** A block, and all that it dominates. */
    const tree = (block: Block<S>): void => {
      const merges = block.dominated.filter(({ isMerge }) => isMerge);
      const write = (): void => this.inScope(() => nest(block, merges));
      if (block.latches.length > 0) code.within(op.loop, block.latches, write);
      else write();
    };

    /** Each merge follows a `block` that its predecessors branch out of. The last is outermost. */
    const nest = (block: Block<S>, merges: readonly Block<S>[]): void => {
      const last = merges.at(-1);
      if (last) {
        code.within(op.block, last, () => nest(block, merges.slice(0, -1)));
        tree(last);
        return;
      }

      for (const statement of block.statements) backend.statement(statement);
      for (const { parameters } of block.dominated)
        for (const parameter of parameters) this.#allocate(parameter);
      this.inScope(() => {
        for (const edge of block.edges) {
          if (edge.condition)
            this.when(edge.condition, () => take(block, edge));
          else take(block, edge);
        }
      });
      if (block.edges.length === 0) code.emit(op.return);
    };

    const take = (from: Block<S>, edge: Edge<S>): void => {
      const { to } = edge;
      backend.passVarying?.(edge);
      this.#passUniform(edge);
      if (to.number <= from.number) code.branch(to.latches);
      else if (to.isMerge) code.branch(to);
      else tree(to);
    };

    tree(entry);
  }

  /** Leaves a value that is in no local on the stack. */
  #compute(value: Value): void {
    if (value.op === "select") {
      this.push(value.ifTrue);
      this.push(value.ifFalse);
      this.pushCondition(value.condition).emit(op.select);
      return;
    }

    for (const operand of operandsOf(value))
      if (operand.op !== "constant") this.local(operand);
    this.lowering.reset();
    this.lowering.compute(value);
  }

  /** A parallel move: all the arguments go on the stack before any parameter changes. */
  #passUniform<S extends Statement>(edge: Edge<S>): void {
    const changed: Variable[] = [];
    edge.to.parameters.forEach((parameter, at) => {
      const argument = edge.arguments[at] as Value;
      if (parameter.isVarying || parameter === argument) return;
      this.push(argument);
      changed.unshift(parameter);
    });
    for (const parameter of changed) this.code.set(this.local(parameter));
  }

  #allocate(value: Value): number {
    const index = this.#inScope.push(value) - 1;
    this.#locals[index] ??= this.code.local(types.i64);
    this.#homes.set(value, this.#locals[index]);
    return this.#locals[index];
  }
}

/**
 * Builds the IR of a scalar block's instructions. Whatever may trap, or reach a device, is
 * preceded by a side exit. That is taken before the instruction has had any effect, and the
 * interpreter runs the instruction from its start.
 */
import {
  builders,
  type Effect,
  type Expression,
  type Extend,
  ggpr,
  type Intrinsic,
  isIndirect,
  writesSp,
} from "@linx/isa";
import type { AccessKind } from "../../state/memory.ts";
import type { LoadedBlock, Step } from "../../state/program.ts";
import { freeBulkBytes } from "../../state/work.ts";
import type { JitContext } from "../host.ts";
import { constantOf, splitConstant } from "../ir/simplify.ts";
import { type Value, Variable } from "../ir/values.ts";
import { exchange } from "../layout.ts";
import { type Limits, overlap } from "./limits.ts";
import type { Place, Profile } from "./regions/profile.ts";
import type { RegisterFile } from "./registers.ts";
import type { SideExit } from "./side-exits.ts";
import { guard } from "./statements.ts";

const { add, and, ltU, mul } = builders;

/** A larger constant is part of the base, so that offsets are small numbers. */
const maxOffset = 2n ** 24n;

/** A constant MCOPY or MSET of up to so many bytes is quicker as loads and stores. */
const maxInlinedBytes = 128n;
const carryUpward = new Set(["add", "sub", "mul", "and", "or", "xor", "shl"]);

export interface InstructionContext extends JitContext {
  readonly profile: Profile;
  readonly file: RegisterFile;
  readonly limits: Limits;
  /** The value of the counter's slot, without the running block. */
  readonly counter: () => Value;
  /** Counts the bytes of an MCOPY or an MSET, if the run is counted. */
  readonly countBytes: (block: LoadedBlock, count: Value) => void;
}

export class InstructionBuilder {
  /** The block's condition or its target, whichever its branch has. */
  argument: Value;

  readonly #context: InstructionContext;
  readonly #file: RegisterFile;
  readonly #block: LoadedBlock;
  #step = 0;
  #exit: SideExit | undefined;

  /** It starts at the step `from`, with the argument in its slot unless that is the first. */
  constructor(context: InstructionContext, block: LoadedBlock, from: number) {
    const { file } = context;
    this.#context = context;
    this.#file = file;
    this.#block = block;
    this.#step = from;
    this.argument =
      from > 0
        ? file.loadSlot(exchange.argument)
        : file.values.of(initialArgument(block));
  }

  /** The side exit to the instruction that is about to be built. */
  get exit(): SideExit {
    if (!this.#exit) {
      const { pending, values } = this.#file;
      const [block, step] = [this.#block, this.#step];
      const saved = this.#file.unsaved();
      const hasArgument = this.argument !== values.of(initialArgument(block));
      saved.set(exchange.counter, this.#context.counter());
      if (hasArgument) saved.set(exchange.argument, this.argument);
      this.#exit = { block, step, pending, hasArgument, saved };
    }
    return this.#exit;
  }

  buildUpTo(end: number): void {
    for (const { effects } of this.#block.steps.slice(this.#step, end)) {
      this.#instruction(effects);
      this.#step += 1;
      this.#exit = undefined;
    }
  }

  /** As the interpreter does: all values, then the stores, then the registers. */
  #instruction(effects: readonly Effect[]): void {
    const file = this.#file;
    const convert = file.values.converter((node) => this.#impure(node));

    for (const effect of effects) {
      if ("value" in effect) convert(effect.value);
      if (effect.op === "store")
        this.#check("store", convert(effect.address), effect.size);
      if (effect.op === "write" && writesSp(effect))
        this.#checkStack(convert(effect.value));
    }

    const stores = effects.filter((effect) => effect.op === "store");
    for (const { address, size } of stores)
      this.#filter("store", convert(address), size);
    for (const { address, size, value } of stores)
      file.store(this.#located(convert(address)), size, convert(value));

    const { branch } = this.#block;
    for (const effect of effects) {
      if (effect.op === "write") {
        const { to, value } = effect;
        if (to.file === "queue") file.push(to.queue, convert(value));
        if (to.file === "ggpr") file.write(to.index, convert(value));
      } else if (
        (effect.op === "setCondition" && branch === "COND") ||
        (effect.op === "setTarget" && isIndirect(branch))
      ) {
        this.argument = convert(effect.value);
      }
    }
  }

  /** Appends the statements of a node that is no pure value, and returns its result. */
  #impure(node: Expression): Expression | undefined {
    const file = this.#file;
    switch (node.op) {
      case "read": {
        const { source } = node;
        if (source.file === "ggpr") return file.read(source.index);
        return source.file === "queue"
          ? file.entry(source.queue, source.distance - 1)
          : undefined;
      }
      case "extend":
        return withoutInnerExtends(node);
      case "load":
        this.#check("load", node.address, node.size);
        this.#filter("load", node.address, node.size);
        return file.load(this.#located(node.address), node.size, node.signed);
      case "aligned":
        this.#exitIf([file.values.of(and(node.address, node.size - 1))]);
        return node.address;
      case "intrinsic":
        this.#bulk(node);
        return file.values.of(0);
      case "float":
      case "convert": {
        // Where it may raise a flag, it must run even if its result is known or unused.
        if (!this.#context.floatFlags) return undefined;
        const result = new Variable();
        const inputs = [file.values.of(node)];
        file.statements.push({ kind: "compute", inputs, outputs: [result] });
        return result;
      }
      default:
        return undefined;
    }
  }

  #check(
    access: AccessKind,
    address: Value,
    size: number,
    place = this.#placeOf(address),
  ): void {
    const [base, start] = this.#split(address);
    const { exit } = this;
    this.#file.statements.push({
      kind: "check",
      inputs: [base, ...exit.saved.values()],
      outputs: [],
      access,
      start,
      end: start + size,
      place,
      exit,
    });
  }

  /** An observer takes an access that passes to have been made, so a store's turn comes after all other checks. */
  #filter(access: AccessKind, address: Value, size: number): void {
    const { values, statements } = this.#file;
    for (const filter of this.#context.observers.focus?.filters ?? []) {
      const range = [filter.start, filter.end - filter.start] as const;
      const isShown = new Variable();
      statements.push({
        kind: "ask",
        inputs: [values.of(overlap([address, size], range)), address],
        outputs: [isShown],
        helper: (at) => (filter.passes(access, Number(at), size) ? 0n : 1n),
      });
      this.#exitIf([isShown]);
    }
  }

  #placeOf(address: Value): Place {
    const { limits, profile } = this.#context;
    if (!limits.isGuess) return "anywhere";

    const sp = this.#file.held[ggpr.sp];
    const isThroughSp =
      sp !== undefined && this.#split(sp)[0] === this.#split(address)[0];
    const step = this.#block.steps[this.#step] as Step;
    return profile.placeOf(step.address, isThroughSp);
  }

  /** On a guess, it is enough that the new sp is in the stack, and the check of a frame covers that. */
  #checkStack(value: Value): void {
    const { limits } = this.#context;
    const sp = this.#file.read(ggpr.sp);
    const [[base, offset], [oldBase, old]] = [
      this.#split(value),
      this.#split(sp),
    ];
    if (base === oldBase && offset >= old) return;

    if (limits.isGuess) this.#check("load", value, 0, "stack");
    else this.#exitIf([limits.crossesStackLimit(sp, value)]);
  }

  #bulk({ name, operands }: Intrinsic): void {
    const { limits, countBytes } = this.#context;
    const file = this.#file;
    const { values, statements } = file;
    const [to, from, count] = operands as [Value, Value, Value];
    const isCopy = name === "copyMemory";

    const failures = limits.failuresOfSpan("store", [to, count]);
    if (isCopy) {
      failures.push(...limits.failuresOfSpan("load", [from, count]));
      failures.push(values.of(overlap([to, count], [from, count])));
    }
    // The interpreter charges for the work.
    if (this.#context.workLimit < Infinity)
      failures.push(values.of(ltU(freeBulkBytes, count)));
    this.#exitIf(failures);
    countBytes(this.#block, count);

    const target = this.#located(to);
    const source = isCopy ? this.#located(from) : from;
    const length = constantOf(count) ?? -1n;
    if (length < 0n || length > maxInlinedBytes) {
      const inputs = [target, source, count] as const;
      statements.push({ kind: isCopy ? "copy" : "fill", inputs, outputs: [] });
      return;
    }

    const repeated = mul(and(source, 0xff), 0x0101_0101_0101_0101n);
    for (let at = 0, size = 8; at < length; at += size) {
      while (at + size > length) size /= 2;
      const value = isCopy ? file.load(add(source, at), size) : repeated;
      file.store(add(target, at), size, value);
    }
  }

  #exitIf(conditions: readonly Value[]): void {
    this.#file.statements.push(guard(conditions, this.exit));
  }

  /** A constant is a base of its own, since its neighbours may be other sections. */
  #split(address: Value): [base: Value, offset: number] {
    const [base, offset] = splitConstant(address);
    const isSmall = -maxOffset < offset && offset < maxOffset;
    return isSmall && base.op !== "constant"
      ? [base, Number(offset)]
      : [address, 0];
  }

  /** Where a guest address is in the WebAssembly memory. */
  #located(address: Value): Value {
    return this.#file.values.of(
      add(address, this.#context.machine.memory.bias),
    );
  }
}

/** As the driver prepares BARG: not taken, or on to the target or the next block. */
function initialArgument({ branch, end, target = end }: LoadedBlock): number {
  if (branch === "COND") return 0;
  return branch === "FALL" ? end : target;
}

/**
 * The low bits of a sum or a product do not depend on the high bits of its operands. So in
 * `mulw; addiw`, the addition need not wait for the product to be extended.
 */
function withoutInnerExtends(node: Extend): Expression | undefined {
  const { value, bits } = node;
  if (value.op !== "binary" || !carryUpward.has(value.operator))
    return undefined;

  const [left, right] = [value.left, value.right].map((operand) =>
    operand.op === "extend" && operand.bits >= bits ? operand.value : operand,
  ) as [Expression, Expression];
  const isSame = left === value.left && right === value.right;
  return isSame ? undefined : { ...node, value: { ...value, left, right } };
}

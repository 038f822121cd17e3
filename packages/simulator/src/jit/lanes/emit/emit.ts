/** The last pass: emits the statements that run once for a group, and the edges between blocks. */
import { Emitter } from "../../ir/emit.ts";
import type { Edge } from "../../ir/graph.ts";
import { type Value, Variable } from "../../ir/values.ts";
import type { AddHelper } from "../../lower.ts";
import { GraphWriter } from "../../simd/graph.ts";
import { FunctionWriter, type Label, op, types } from "../../wasm.ts";
import { slot } from "../layout.ts";
import { loopOf, withLoops } from "../passes/loops.ts";
import {
  type BodyStatement,
  define,
  type Guard,
  type Transfer,
} from "../statements.ts";
import type { Translation } from "../translation.ts";
import type { LoopContext } from "./chunk.ts";
import { emitLoop } from "./loop.ts";

/** A body, translated for its share of the groups. */
export interface Version {
  readonly translation: Translation;
  readonly buffers: Map<Variable, number>;
}

/** Each version hands over to the next, and the last to the first. */
export function emit(
  versions: readonly Version[],
  addHelper: AddHelper,
): FunctionWriter {
  const code = new FunctionWriter();
  const emitAll = (): void => {
    for (const version of versions)
      code.within(op.block, version, () =>
        emitVersion(version, code, addHelper),
      );
    code.branch(versions);
  };
  if (versions.length > 1) code.within(op.loop, versions, emitAll);
  else emitVersion(versions[0] as Version, code, addHelper);
  return code;
}

function emitVersion(
  version: Version,
  code: FunctionWriter,
  addHelper: AddHelper,
): void {
  const { translation, buffers } = version;
  const { groups, constants } = translation;
  const emitter = new Emitter(code, addHelper);
  const context: LoopContext = {
    ...{ code, emitter, groups, constants, buffers },
    graphs: new GraphWriter(code),
    lane: code.local(types.i32),
  };

  const failedCheck = code.local(types.i32);

  const statement = (statement: BodyStatement): void => {
    const [first, ...rest] = statement.inputs as [Value, ...Value[]];
    switch (statement.kind) {
      case "loop":
        emitLoop(statement, context);
        return;
      case "guard":
        guard(statement);
        return;
      case "transfer":
        scalarTransfer(statement, emitter);
        return;
      case "define":
        emitter.push(first);
        emitter.define(statement.outputs[0] as Variable);
        return;
      case "call":
        emitter.when(first, () => {
          const operands = rest.map((value) => emitter.local(value));
          emitter.lowering.runHelper(statement.helper, ...operands);
        });
        return;
      case "clear":
        emitter.when(first, () => {
          emitter.pushLow(rest[0] as Value).i32(0);
          emitter.pushLow(first).fill();
        });
        return;
      case "handover":
        code.branch(version);
        return;
      default:
        throw new Error(`an earlier pass has left a ${statement.kind}`);
    }
  };

  /** Branches to `label` if the condition is `outcome`, with `and` and `or` as short circuits. */
  const branchIf = (condition: Value, outcome: boolean, label: Label): void => {
    const isLogic =
      condition.op === "binary" &&
      (condition.operator === "and" || condition.operator === "or") &&
      [condition.left, condition.right].every(
        (part) => groups.values.bitsOf(part) === 1,
      );
    if (!isLogic) {
      emitter.pushCondition(condition);
      if (!outcome) code.emit(op.eqz32);
      code.branch(label, op.brIf);
    } else if ((condition.operator === "or") === outcome) {
      branchIf(condition.left, outcome, label);
      branchIf(condition.right, outcome, label);
    } else {
      const decided: Label = {};
      // A branch to `decided` skips the rest, so nothing that is computed here outlasts it.
      code.within(op.block, decided, () =>
        emitter.inScope(() => {
          branchIf(condition.left, !outcome, decided);
          branchIf(condition.right, outcome, label);
        }),
      );
    }
  };

  const guard = ({ checks, exit }: Guard): void => {
    const [passed, failed]: Label[] = [{}, {}];
    const tryAll = (): void => {
      for (const { condition, number } of checks) {
        code.i32(number).set(failedCheck);
        branchIf(condition, false, failed);
      }
      code.branch(passed);
    };
    code.within(op.block, passed, () => {
      emitter.inScope(() => code.within(op.block, failed, tryAll));
      code.storeSlot(slot.failedCheck, () => code.getWide(failedCheck));
      emitter.inScope(() => {
        for (const each of withLoops(exit))
          each.kind === "loop"
            ? emitLoop(each, context, true)
            : statement(each);
      });
      code.emit(op.return);
    });
  };

  /** A parallel move. Each copy is a new variable in the buffer of a parameter, which another copy may read. */
  const passVarying = (edge: Edge<BodyStatement>): void => {
    const copies = edge.to.parameters.flatMap((parameter, at) => {
      const argument = edge.arguments[at] as Variable;
      const buffer = buffers.get(parameter);
      if (!buffer || buffer === buffers.get(argument)) return [];

      const copy = new Variable(parameter.bits, true);
      buffers.set(copy, buffer);
      return define(copy, argument);
    });
    if (copies.length > 0) emitLoop(loopOf(copies), context);
  };

  emitter.graph(groups.entry, { statement, passVarying });
}

function scalarTransfer({ address, data }: Transfer, emitter: Emitter): void {
  const { size, loaded, stored } = data;
  emitter.pushLow(address.base);
  if (stored) {
    emitter.push(stored).store(size, address.offset);
  } else {
    emitter.code.load(size, false, address.offset);
    emitter.define(loaded as Variable);
  }
}

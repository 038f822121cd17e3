/** The transfer function of a scalar block or a template: its meanings, run on abstract values. */
import type { Block, Finding, Image } from "@linx/blocks";
import {
  type Dialect,
  type Effect,
  effectsOf,
  exitCalls,
  ggpr,
  givesHighPart,
  type Intrinsic,
  queueDepth,
  sourceName,
  sourcesOf,
  violations,
} from "@linx/isa";
import { checkCopy, checkCount } from "./copies.ts";
import { afterTest } from "./path.ts";
import type { ScalarState } from "./scalar-state.ts";
import {
  type FlowState,
  type Transfer,
  type TransferResult,
  unknownState,
} from "./state.ts";
import {
  type AbstractValue,
  constantOf,
  evaluate,
  taintOf,
  unknown,
  untracked,
} from "./values.ts";

interface Operation {
  readonly address: number;
  readonly effects: readonly Effect[];
  /** Whether its constants are final, and wait for no relocation and no address of its own. */
  readonly isResolved: boolean;
}

export function scalarTransfer(image: Image, block: Block): Transfer {
  const operations = block.instructions.map((instruction): Operation => {
    const { form, address } = instruction;
    const isRelative = givesHighPart(form) || form.role.kind === "setret";
    const isResolved =
      image.isResolved(address) && (image.isLinked || !isRelative);
    return { address, effects: effectsOf(instruction), isResolved };
  });
  return (state) =>
    new AbstractRun(image.isa.dialect, block, state).run(operations);
}

class AbstractRun {
  readonly #dialect: Dialect;
  readonly #block: Block;
  readonly #before: FlowState;
  readonly #findings: Finding[] = [];
  readonly #scalars: ScalarState;
  #condition: AbstractValue;
  /** The taint of what it has asserted. */
  #asserted = 0;
  /** Set once the program ends, or goes where the analysis cannot follow. */
  #stop: "ends" | "unknown" | undefined;

  constructor(dialect: Dialect, block: Block, before: FlowState) {
    this.#dialect = dialect;
    this.#block = block;
    this.#before = before;
    this.#scalars = before.scalars.copy();
  }

  run(operations: readonly Operation[]): TransferResult {
    for (const operation of operations) {
      this.#checkQueues(operation);
      this.#execute(operation);
      if (this.#stop) break;
    }

    const findings = this.#findings;
    if (this.#stop) {
      const state = unknownState(this.#block.address);
      return { state, findings, isFinal: this.#stop === "ends" };
    }
    const { tiles, trappedAt } = this.#before;
    const path = afterTest(this.#before.path, this.#asserted);
    const state = { scalars: this.#scalars, tiles, path, trappedAt };
    return { state, findings, condition: this.#condition };
  }

  #checkQueues({ address, effects }: Operation): void {
    const scalars = this.#scalars;
    if (scalars.t === queueDepth && scalars.u === queueDepth) return;

    for (const source of sourcesOf(effects)) {
      if (source.file !== "queue") continue;
      const length = scalars[source.queue];
      if (source.distance <= length) continue;

      scalars[source.queue] = queueDepth;
      this.#findings.push({
        ...violations.unwrittenEntry(sourceName(source)),
        marks: [[address]],
        help: `each \`->${source.queue}\` pushes one entry, and the program has pushed ${length || "none"} by now`,
      });
    }
  }

  #execute({ effects, isResolved }: Operation): void {
    // All the effects of an instruction read what was there before the first.
    const scope = effects.length > 1 ? this.#scalars.copy() : this.#scalars;

    for (const effect of effects) {
      switch (effect.op) {
        case "write":
        case "setCondition": {
          const value = isResolved
            ? evaluate(effect.value, scope)
            : unknown(untracked);
          if (effect.op === "write") this.#scalars.write(effect.to, value);
          else this.#condition = value;
          break;
        }
        case "store":
          // What FENTRY saves is loaded again only as the function returns.
          if (this.#block.kind.model !== "template")
            this.#scalars.memory = untracked;
          break;
        case "perform":
          if (effect.value.op === "intrinsic")
            this.#perform(effect.value, scope);
          break;
        case "setTarget":
          break;
        case "branch":
        case "reduce":
        case "refuse":
          this.#stop = "unknown";
          break;
      }
    }
  }

  #perform({ name, operands }: Intrinsic, scope: ScalarState): void {
    if (name === "copyMemory" || name === "setMemory") {
      const [to, from, count] = operands.map((each) => evaluate(each, scope));
      const finding =
        (name === "copyMemory" &&
          checkCopy(this.#block.address, to, from, count)) ||
        checkCount(this.#block, count);
      if (finding) this.#findings.push(finding);
    }
    if (name === "systemCall") this.#callSystem();
    if (name === "assert" && operands[0])
      this.#assert(evaluate(operands[0], scope));
    if (name === "breakpoint") this.#stop = "ends";
    if (name === "enterPrivilege" || name === "restoreContext")
      this.#stop = "unknown";

    this.#scalars.memory = untracked;
  }

  /** What follows an `assert` runs only if it holds, so its value has been tested. */
  #assert(value: AbstractValue): void {
    if (value === 0n) this.#stop = "ends";
    this.#asserted |= taintOf(value);
  }

  #callSystem(): void {
    const index = this.#dialect.systemCallRegister;
    const number = constantOf(this.#scalars.read({ file: "ggpr", index }));
    if (number === undefined) this.#stop = "unknown";
    else if (exitCalls.includes(Number(number))) this.#stop = "ends";

    const result = { file: "ggpr", index: ggpr.a0 } as const;
    this.#scalars.write(result, unknown(untracked));
  }
}

/** A scalar block or a template, run on what is known. */
import type { Block, Image } from "@linx/blocks";
import {
  DecodedInstruction,
  type Dialect,
  type Effect,
  effectsOf,
  exitCalls,
  ggpr,
  type Instruction,
  type Intrinsic,
  queueDepth,
  sourceName,
  sourcesOf,
} from "@linx/isa";
import type { Finding } from "../report/diagnostic.ts";
import { checkCopy, checkCount } from "./copies.ts";
import { testing } from "./path.ts";
import { ScalarDraft } from "./scalar-state.ts";
import { type Outcome, type State, type Step, unknownState } from "./state.ts";
import {
  constantOf,
  evaluate,
  hidden,
  originsOf,
  type Scope,
  unknown,
  type Value,
} from "./values.ts";

interface Operation {
  readonly address: number;
  readonly effects: readonly Effect[];
  /** Whether its constants wait for no linker. */
  readonly isPlaced: boolean;
}

export function scalarStep(image: Image, block: Block): Step {
  const operations = block.instructions.map((instruction): Operation => {
    const { address } = instruction;
    const effects = effectsOf(instruction);
    const isPlaced =
      image.isResolved(address) &&
      (image.isLinked || !givesOwnAddress(instruction, effects));
    return { address, effects, isPlaced };
  });
  return (state) =>
    new Run(image.isa.dialect, block, state).through(operations);
}

/** Whether its constant would be another on another page. */
function givesOwnAddress(
  instruction: Instruction,
  effects: readonly Effect[],
): boolean {
  const constantIn = ([effect]: readonly Effect[]): bigint | undefined =>
    effect?.op === "write" && effect.value.op === "constant"
      ? effect.value.value
      : undefined;

  const here = constantIn(effects);
  if (here === undefined) return false;

  const { form, fields, address } = instruction;
  const moved = new DecodedInstruction(form, fields, address + 4096);
  return here !== constantIn(effectsOf(moved));
}

class Run {
  readonly #dialect: Dialect;
  readonly #block: Block;
  readonly #before: State;
  readonly #findings: Finding[] = [];
  readonly #scalars: ScalarDraft;
  #condition: Value;
  /** The origins of what it has asserted. */
  #asserted = 0;
  /** Set where the block does not simply go on. */
  #fate: "ends" | "unknown" | undefined;

  constructor(dialect: Dialect, block: Block, before: State) {
    this.#dialect = dialect;
    this.#block = block;
    this.#before = before;
    this.#scalars = new ScalarDraft(before.scalars);
  }

  through(operations: readonly Operation[]): Outcome {
    for (const operation of operations) {
      this.#checkQueues(operation);
      this.#execute(operation);
      if (this.#fate) break;
    }

    const findings = this.#findings;
    if (this.#fate) {
      const state = unknownState(this.#block.address);
      const isFinal = this.#fate === "ends";
      return { state, findings, condition: undefined, isFinal };
    }
    const { tiles, trappedAt } = this.#before;
    const route = testing(this.#before.route, this.#asserted);
    const state = { scalars: this.#scalars.finish(), tiles, route, trappedAt };
    return { state, findings, condition: this.#condition, isFinal: false };
  }

  #checkQueues({ address, effects }: Operation): void {
    const scalars = this.#scalars;
    const fewest = Math.min(scalars.entriesOf("t"), scalars.entriesOf("u"));
    if (fewest === queueDepth) return;

    for (const source of sourcesOf(effects)) {
      if (source.file !== "queue") continue;
      const length = scalars.entriesOf(source.queue);
      if (source.distance <= length) continue;

      scalars.addEntries(source.queue, queueDepth);
      this.#findings.push({
        code: "unwritten",
        message: `this instruction reads ${sourceName(source)}, which nothing has written`,
        marks: [[address]],
        help: `each \`->${source.queue}\` pushes one entry, and the program has pushed ${length || "none"} by now`,
        isAdvice: true,
      });
    }
  }

  #execute({ effects, isPlaced }: Operation): void {
    // All the effects of an instruction read what was there before the first.
    const scope = effects.length > 1 ? this.#scalars.copy() : this.#scalars;

    for (const effect of effects) {
      switch (effect.op) {
        case "write":
        case "setCondition": {
          const value = isPlaced
            ? evaluate(effect.value, scope)
            : unknown(hidden);
          if (effect.op === "write") this.#scalars.write(effect.to, value);
          else this.#condition = value;
          break;
        }
        case "store":
          // What FENTRY saves comes back only as the function returns.
          if (this.#block.kind.model !== "template")
            this.#scalars.memory = hidden;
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
          this.#fate = "unknown";
          break;
      }
    }
  }

  #perform({ name, operands }: Intrinsic, scope: Scope): void {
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
    if (name === "breakpoint") this.#fate = "ends";
    if (name === "enterPrivilege" || name === "restoreContext")
      this.#fate = "unknown";

    this.#scalars.memory = hidden;
  }

  /** What follows an `assert` runs only if it holds, so its value has been tested. */
  #assert(value: Value): void {
    if (value === 0n) this.#fate = "ends";
    this.#asserted |= originsOf(value);
  }

  #callSystem(): void {
    const number = constantOf(
      this.#scalars.read({
        file: "ggpr",
        index: this.#dialect.systemCallRegister,
      }),
    );
    if (number === undefined) this.#fate = "unknown";
    else if (exitCalls.includes(Number(number))) this.#fate = "ends";

    const result = { file: "ggpr", index: ggpr.a0 } as const;
    this.#scalars.write(result, unknown(hidden));
  }
}

/**
 * Reaching definitions, on demand: which instructions may have set a register?
 *
 * A worklist search runs backward over the control-flow graph of a laid-out section, whose
 * instructions are named by their offsets. On the way the register may change its name:
 *
 *     0  addtpc x, ->t         the one definition that reaches 12
 *     4  addi a1, 1, ->t       a push, so t#2 after it was t#1 before
 *     8  mv t#2, ->a0          a copy, so the search goes on with t#2
 *    12  addi a0, %tpcrel_lo(x), ->a0
 */
import { getOrInsert } from "@linx/diagnostics";
import {
  destinationsOf,
  effectsOf,
  type Instruction,
  isCalleeSaved,
  loadBits,
  type Source,
  sourcesOf,
} from "@linx/isa";
import {
  type ControlFlow,
  isBranchTarget,
  isEntry,
  type Node,
} from "./control-flow.ts";

/** In place of an instruction: the value may come from code that the search cannot see. */
const elsewhere = -1;

export class ReachingDefinitions {
  readonly #flow: ControlFlow;
  /** Caches: of `feeds` by the bits of both instructions, and of searches by where they start. */
  readonly #feeds = new Map<number, Map<number, boolean>>();
  readonly #origins = new Map<string, number[]>();

  constructor(flow: ControlFlow) {
    this.#flow = flow;
  }

  /** Whether the instruction at `first` is the only definition of the base of the next one, at `second`. */
  feeds(first: number, second: number): boolean {
    if (this.#flow.has(second, isEntry | isBranchTarget)) return false;

    const { low, high } = loadBits(this.#flow.section.contents, first, 8);
    const answers = getOrInsert(this.#feeds, low, () => new Map());
    return getOrInsert(answers, high, () => {
      const writer = this.#flow.decode(first);
      const base = baseOf(this.#flow.decode(second));
      return Boolean(writer && base && !nameBefore(writer, base));
    });
  }

  /** The definitions of the instruction's base register: the one that it adds its immediate to. */
  originsOfBase(offset: number): number[] {
    const start = this.#flow.nodes.get(offset);
    const base = baseOf(start?.instruction);
    if (!start || !base) return [elsewhere];

    const origins = new Set<number>();
    const seen = new Set<string>();
    const worklist: [Node, Source][] = [[start, base]];
    for (const [node, register] of worklist) {
      const key = keyOf(node, register);
      const known = this.#origins.get(key);
      for (const origin of known ?? []) origins.add(origin);
      if (known || seen.has(key)) continue;
      seen.add(key);

      const hasUnknownPredecessor =
        this.#flow.has(node.instruction.address, isEntry) ||
        node.predecessors.length === 0 ||
        (node.isReturnPoint && !survivesCalls(register));
      if (hasUnknownPredecessor) origins.add(elsewhere);

      for (const previous of node.predecessors) {
        const { instruction } = previous;
        const earlier =
          nameBefore(instruction, register) ?? copiedBy(instruction);
        if (earlier) worklist.push([previous, earlier]);
        else origins.add(instruction.address);
      }
    }
    this.#origins.set(keyOf(start, base), [...origins]);
    return [...origins];
  }
}

function keyOf({ instruction }: Node, register: Source): string {
  return `${instruction.address} ${Object.values(register)}`;
}

function survivesCalls(register: Source): boolean {
  return register.file === "ggpr" && isCalleeSaved(register.index);
}

function baseOf(instruction: Instruction | undefined): Source | undefined {
  const [effect] = instruction ? effectsOf(instruction) : [];
  return (
    effect && sourcesOf([effect.op === "store" ? effect.address : effect])[0]
  );
}

/** What a register was called before an instruction, or nothing if the instruction sets it. */
function nameBefore(
  instruction: Instruction,
  register: Source,
): Source | undefined {
  const written = destinationsOf(effectsOf(instruction));
  if (register.file !== "queue") {
    const index = register.file === "ggpr" ? register.index : undefined;
    const isSet = written.some(
      (to) => to.file === "ggpr" && to.index === index,
    );
    return isSet ? undefined : register;
  }

  const pushes = written.filter(
    (to) => to.file === "queue" && to.queue === register.queue,
  );
  const distance = register.distance - pushes.length;
  return distance > 0 ? { ...register, distance } : undefined;
}

/** The source of an instruction that copies a register, perhaps adding a constant. */
function copiedBy(instruction: Instruction): Source | undefined {
  const [effect, other] = effectsOf(instruction);
  if (effect?.op !== "write" || other) return undefined;

  const { value } = effect;
  const isSum =
    value.op === "binary" &&
    value.operator === "add" &&
    value.right.op === "constant";
  const copied = isSum ? value.left : value;
  return copied.op === "read" ? copied.source : undefined;
}

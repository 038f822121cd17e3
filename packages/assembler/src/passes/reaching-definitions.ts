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
import { decode } from "@linx/encoder";
import {
  destinationsOf,
  effectsOf,
  ggprNames,
  type Header,
  type Instruction,
  type InstructionSet,
  isCall,
  loadBits,
  nodesOf,
  type Source,
  sourcesOf,
} from "@linx/isa";
import type { SectionBuilder } from "../sections/builder.ts";

/** In place of an instruction: the value may come from code that the search cannot see. */
const elsewhere = -1;

// The flags of an offset.
/** Other sections or computed jumps may enter here. */
export const isEntry = 1;
const isBranchTarget = 2;
/** The instruction has a relocation, so its bits do not give its target. */
export const isRelocated = 4;

interface Node {
  readonly instruction: Instruction;
  readonly predecessors: Node[];
  /** Whether a call returns here. */
  isReturnPoint?: boolean;
}

export class ReachingDefinitions {
  readonly #isa: InstructionSet;
  readonly #section: SectionBuilder;

  readonly #flags: Uint8Array;
  /** Caches: of `feeds` by the bits of both instructions, and of searches by where they start. */
  readonly #feeds = new Map<number, Map<number, boolean>>();
  readonly #origins = new Map<string, number[]>();
  #nodes: Map<number, Node> | undefined;

  constructor(isa: InstructionSet, section: SectionBuilder) {
    this.#isa = isa;
    this.#section = section;
    this.#flags = new Uint8Array(section.contents.length);
  }

  note(offset: number, flag: number): void {
    this.#flags[offset] = (this.#flags[offset] ?? 0) | flag;
  }

  /** Call it for each branch within a body. Other branches lead only to headers, where no low part is. */
  noteBranch(offset: number): void {
    const branch = this.#decode(offset);
    const target = branch && jumpOf(branch)?.target;
    if (target !== undefined) this.note(target, isBranchTarget);
  }

  /** Whether the instruction at `first` is the only definition of the base of the next one, at `second`. */
  feeds(first: number, second: number): boolean {
    if (this.#has(second, isEntry | isBranchTarget)) return false;

    const { low, high } = loadBits(this.#section.contents, first, 8);
    const answers = getOrInsert(this.#feeds, low, () => new Map());
    return getOrInsert(answers, high, () => {
      const writer = this.#decode(first);
      const base = baseOf(this.#decode(second));
      return Boolean(writer && base && !nameBefore(writer, base));
    });
  }

  /** The definitions of the instruction's base register: the one that it adds its immediate to. */
  originsOfBase(offset: number): number[] {
    this.#nodes ??= this.#buildGraph();
    const start = this.#nodes.get(offset);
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
        this.#has(node.instruction.address, isEntry) ||
        node.predecessors.length === 0 ||
        (node.isReturnPoint && !isCalleeSaved(register));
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

  #has(offset: number, flags: number): boolean {
    return ((this.#flags[offset] ?? 0) & flags) !== 0;
  }

  #decode(offset: number): Instruction | undefined {
    return decode(this.#isa, this.#section.contents, offset, offset);
  }

  #buildGraph(): Map<number, Node> {
    const nodes = new Map<number, Node>();
    for (const { content, start, end } of this.#section.runs()) {
      for (let offset = start; content === "code" && offset < end; ) {
        const instruction = this.#decode(offset);
        if (instruction) nodes.set(offset, { instruction, predecessors: [] });
        offset += instruction?.form.layout.size ?? 2;
      }
    }

    const list = [...nodes.values()];
    // A header's branch is taken at the end of its block.
    let header: Header | undefined;
    let target: Node | undefined;
    let returnPoint: Node | undefined;

    list.forEach((node, index) => {
      const { instruction } = node;
      const { role } = instruction.form;
      const at = (address = elsewhere): Node | undefined =>
        this.#has(instruction.address, isRelocated)
          ? undefined
          : nodes.get(address);

      if (role.kind === "header") {
        header = role.meaning(instruction);
        target = at(header.target);
        returnPoint = undefined;
      }
      if (role.kind === "setret") returnPoint = at(constantOf(instruction));

      const next = list[index + 1];
      const jump = jumpOf(instruction);
      at(jump?.target)?.predecessors.push(node);
      let successor = jump?.isAlways ? undefined : next;

      if (header && (role.kind === "stop" || beginsBlock(next))) {
        target?.predecessors.push(node);
        if (returnPoint || isCall(header.branch)) {
          successor = returnPoint ?? next;
          if (successor) successor.isReturnPoint = true;
        } else if (header.branch !== "FALL" && header.branch !== "COND") {
          successor = undefined;
        }
        header = undefined;
      }
      successor?.predecessors.push(node);
    });
    return nodes;
  }
}

function keyOf({ instruction }: Node, register: Source): string {
  return `${instruction.address} ${Object.values(register)}`;
}

function beginsBlock(node: Node | undefined): boolean {
  const kind = node?.instruction.form.role.kind ?? "header";
  return kind === "header" || kind === "template";
}

function isCalleeSaved(register: Source): boolean {
  return register.file === "ggpr" && ggprNames[register.index]?.[0] === "s";
}

/** Where an instruction leaves its block or body by itself, as `b.eq`, `jr` and `FRET.STK` do. */
function jumpOf(
  instruction: Instruction,
): { target?: number; isAlways: boolean } | undefined {
  for (const effect of effectsOf(instruction)) {
    if (effect.op === "setTarget" && instruction.form.role.kind === "template")
      return { isAlways: true };
    if (effect.op !== "branch") continue;

    const { target, condition } = effect;
    return {
      target: target.op === "constant" ? Number(target.value) : undefined,
      isAlways: condition.op === "constant",
    };
  }
  return undefined;
}

function constantOf(instruction: Instruction): number | undefined {
  const node = nodesOf(effectsOf(instruction)).find(
    (each) => each.op === "constant",
  );
  return node && Number(node.value);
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

/**
 * Finds the instructions of a laid-out section that may have set a register, by
 * searching backward along every path. Instructions are known by their offsets.
 */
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
import type { Output } from "../fixups/output.ts";
import { offsetOf, type SectionBuilder } from "../sections/section-builder.ts";

/** In place of an instruction: the value may come from code that the search cannot see. */
const elsewhere = -1;

interface Node {
  readonly instruction: Instruction;
  readonly predecessors: Node[];
  /** Whether a call returns here. */
  isReturnPoint?: boolean;
}

export class ReachingDefinitions {
  /** Where other sections and computed jumps may enter. */
  readonly entries = new Set<number>();
  /** The instructions whose operands are left to the linker. */
  readonly relocated = new Set<number>();

  readonly #isa: InstructionSet;
  readonly #section: SectionBuilder;
  readonly #output: Output;
  readonly #branchTargets = new Set<number | undefined>();
  /** The answers of `feeds` by the bits of both instructions, and of searches by their starts. */
  readonly #feeds = new Map<number, Map<number, boolean>>();
  readonly #origins = new Map<string, number[]>();
  #nodes: Map<number, Node> | undefined;

  constructor(isa: InstructionSet, section: SectionBuilder, output: Output) {
    this.#isa = isa;
    this.#section = section;
    this.#output = output;
  }

  /** `feeds` must know of each branch within a body. Others lead only to headers. */
  noteBranch(offset: number): void {
    const branch = this.#decode(offset);
    this.#branchTargets.add(branch && jumpOf(branch)?.target);
  }

  /** Whether the instruction at `second` adds to what its neighbour at `first` gives. It needs no graph. */
  feeds(first: number, second: number): boolean {
    if (this.entries.has(second) || this.#branchTargets.has(second))
      return false;

    const bytes = this.#output.bytesOf(this.#section);
    const { low, high } = loadBits(bytes, first, 8);
    const answers = this.#feeds.get(low) ?? new Map<number, boolean>();
    if (!answers.has(high)) {
      const writer = this.#decode(first);
      const base = baseOf(this.#decode(second));
      answers.set(high, Boolean(writer && base && !before(writer, base)));
      this.#feeds.set(low, answers);
    }
    return answers.get(high) === true;
  }

  /** What may have set the register that the instruction adds its immediate to. Copies are followed. */
  originsOfBase(offset: number): number[] {
    this.#nodes ??= this.#buildGraph();
    const start = this.#nodes.get(offset);
    const base = baseOf(start?.instruction);
    if (!start || !base) return [elsewhere];

    const origins = new Set<number>();
    const seen = new Set<string>();
    const pending: [Node, Source][] = [[start, base]];
    for (const [node, register] of pending) {
      const key = keyOf(node, register);
      const known = this.#origins.get(key);
      for (const origin of known ?? []) origins.add(origin);
      if (known || seen.has(key)) continue;
      seen.add(key);

      const isOpen =
        this.entries.has(node.instruction.address) ||
        node.predecessors.length === 0 ||
        (node.isReturnPoint && !isKeptByCalls(register));
      if (isOpen) origins.add(elsewhere);

      for (const previous of node.predecessors) {
        const { instruction } = previous;
        const earlier = before(instruction, register) ?? copiedBy(instruction);
        if (earlier) pending.push([previous, earlier]);
        else origins.add(instruction.address);
      }
    }
    this.#origins.set(keyOf(start, base), [...origins]);
    return [...origins];
  }

  #decode(offset: number): Instruction | undefined {
    const bytes = this.#output.bytesOf(this.#section);
    return decode(this.#isa, bytes, offset, offset);
  }

  #buildGraph(): Map<number, Node> {
    const nodes = new Map<number, Node>();
    const { runs, size } = this.#section;
    runs.forEach(({ content, place }, index) => {
      const next = runs[index + 1]?.place;
      const end = next ? offsetOf(next) : size;
      for (let offset = offsetOf(place); content === "code" && offset < end; ) {
        const instruction = this.#decode(offset);
        if (instruction) nodes.set(offset, { instruction, predecessors: [] });
        offset += instruction?.form.layout.size ?? 2;
      }
    });

    const list = [...nodes.values()];
    // A header's branch is taken at the end of its block.
    let header: Header | undefined;
    let target: Node | undefined;
    let returnPoint: Node | undefined;

    list.forEach((node, index) => {
      const { instruction } = node;
      const { role } = instruction.form;
      const at = (address = elsewhere): Node | undefined =>
        this.relocated.has(instruction.address)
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
      let sequel = jump?.isAlways ? undefined : next;

      if (header && (role.kind === "stop" || beginsBlock(next))) {
        target?.predecessors.push(node);
        if (returnPoint || isCall(header.branch)) {
          sequel = returnPoint ?? next;
          if (sequel) sequel.isReturnPoint = true;
        } else if (header.branch !== "FALL" && header.branch !== "COND") {
          sequel = undefined;
        }
        header = undefined;
      }
      sequel?.predecessors.push(node);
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

function isKeptByCalls(register: Source): boolean {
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
function before(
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

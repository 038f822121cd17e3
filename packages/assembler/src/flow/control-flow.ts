/** The control-flow graph of a laid-out section, with a node for each instruction. Offsets serve as addresses. */
import { decode } from "@linx/encoder";
import {
  blockKinds,
  classOf,
  effectsOf,
  type Header,
  type Instruction,
  type InstructionSet,
  isCall,
  nodesOf,
} from "@linx/isa";
import { isExported } from "../expressions/symbols.ts";
import type { RelocationList } from "../fixups/relocations.ts";
import { offsetOf, type SectionBuilder } from "../sections/builder.ts";
import type { Assembly } from "../state/assembly.ts";

// The flags of an offset.
/** Other sections or computed jumps may enter here. */
export const isEntry = 1;
export const isBranchTarget = 2;
/** The instruction has a relocation, so its bits do not give its target. */
const isRelocated = 4;

export interface Node {
  readonly instruction: Instruction;
  readonly predecessors: Node[];
  /** Whether a call or an XB returns here. */
  isReturnPoint?: boolean;
  /** Whether a call in this section leads here. */
  isCalled?: boolean;
  /** Whether a fault leads here, from any instruction of its block. Only the edge from the last is in the graph. */
  isFixup?: boolean;
  /** Whether control falls through to here over bytes that did not decode, which may be any instructions. */
  followsData?: boolean;
}

export function controlFlowOf(
  { isa, sections, symbols, instructions }: Assembly,
  relocations: RelocationList,
): Map<SectionBuilder, ControlFlow> {
  const flows = new Map(
    sections.all().map((section) => [section, new ControlFlow(isa, section)]),
  );

  for (const { place, type, target, addend } of relocations.all) {
    flows.get(place.section)?.note(offsetOf(place), isRelocated);

    // Code whose address is taken may be entered from anywhere. Low parts and debugging information do not count.
    const takesAddress =
      type.formula !== "low" && place.section.header.flags.alloc;
    const to = takesAddress ? target?.place : undefined;
    if (to?.section.header.flags.execute)
      flows.get(to.section)?.note(offsetOf(to) + Number(addend), isEntry);
  }
  for (const symbol of symbols.significant()) {
    const { definition } = symbol;
    if (isExported(symbol) && definition?.kind === "place")
      flows.get(definition.section)?.note(offsetOf(definition), isEntry);
  }
  for (let row = 0; row < instructions.length; row++) {
    if (classOf(instructions.form(row)) !== "branch") continue;
    const place = instructions.place(row);
    flows.get(place.section)?.noteBranch(offsetOf(place));
  }
  return flows;
}

export class ControlFlow {
  readonly section: SectionBuilder;
  readonly #isa: InstructionSet;
  readonly #flags: Uint8Array;
  #nodes: Map<number, Node> | undefined;

  constructor(isa: InstructionSet, section: SectionBuilder) {
    this.#isa = isa;
    this.section = section;
    this.#flags = new Uint8Array(section.contents.length);
  }

  /** By offset, in order. Built on first use. */
  get nodes(): ReadonlyMap<number, Node> {
    this.#nodes ??= this.#buildGraph();
    return this.#nodes;
  }

  note(offset: number, flag: number): void {
    this.#flags[offset] = (this.#flags[offset] ?? 0) | flag;
  }

  /** Call it for each branch within a body. Other branches lead only to headers, where no low part is. */
  noteBranch(offset: number): void {
    const branch = this.decode(offset);
    const target = branch && jumpOf(branch)?.target;
    if (target !== undefined) this.note(target, isBranchTarget);
  }

  has(offset: number, flags: number): boolean {
    return ((this.#flags[offset] ?? 0) & flags) !== 0;
  }

  decode(offset: number): Instruction | undefined {
    return decode(this.#isa, this.section.contents, offset, offset);
  }

  #buildGraph(): Map<number, Node> {
    const nodes = new Map<number, Node>();
    for (const { content, start, end } of this.section.runs()) {
      for (let offset = start; content === "code" && offset < end; ) {
        const instruction = this.decode(offset);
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
      const at = (address = -1): Node | undefined =>
        this.has(instruction.address, isRelocated)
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
        if (target && isCall(header.branch)) target.isCalled = true;
        if (target && header.branch === "FALL") target.isFixup = true;
        if (
          returnPoint ||
          isCall(header.branch) ||
          header.kind === blockKinds.XB
        ) {
          successor = returnPoint ?? next;
          if (successor) successor.isReturnPoint = true;
        } else if (header.branch !== "FALL" && header.branch !== "COND") {
          successor = undefined;
        }
        header = undefined;
      }
      successor?.predecessors.push(node);

      const end = instruction.address + instruction.form.layout.size;
      if (next && successor === next && next.instruction.address > end)
        next.followsData = true;
    });
    return nodes;
  }
}

export function beginsBlock(node: Node | undefined): boolean {
  const kind = node?.instruction.form.role.kind ?? "header";
  return kind === "header" || kind === "template";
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

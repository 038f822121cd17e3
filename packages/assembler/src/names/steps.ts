/** The code as the allocator sees it: a graph of steps that read queues, and then push onto them. */
import { instructionOf, type NamedOperand, spellingsOf } from "@linx/encoder";
import {
  codeFill,
  type Instruction,
  inOrderOfPushing,
  loadBits,
  type QueueFile,
  type QueueWord,
  readQueueWord,
} from "@linx/isa";
import {
  beginsBlock,
  type ControlFlow,
  isEntry,
  type Node,
} from "../flow/control-flow.ts";
import { offsetOf } from "../sections/builder.ts";
import type { NamedInstruction } from "../state/named-instructions.ts";

/** A named operand, in its instruction. */
export interface Use extends NamedOperand {
  readonly instruction: Instruction;
  /** What a destination pushes. */
  readonly file: QueueFile;
}

/** An operand that is named, or that is explicit as `vt#1` and `->vt` are. */
export type Access = Use | QueueWord;

export function isNamed(access: Access): access is Use {
  return "name" in access;
}

/** An instruction. A header also has the tiles of all its descriptors, since a block reads all before it makes any. */
export interface Step {
  readonly node: Node;
  readonly isInBody: boolean;
  readonly reads: Access[];
  /** The newest last. */
  readonly pushes: Access[];
  readonly predecessors: Step[];
  readonly successors: Step[];
  /** Whether control may come here from code that is out of sight, and so knows no names. */
  isEntrance: boolean;
}

/** The steps of each function and body that uses names, in the order of their addresses. */
export function regionsOf(
  flow: ControlFlow,
  named: readonly NamedInstruction[],
): Step[][] {
  const steps = stepsOf(flow, named);
  connect(steps, flow);

  const seen = new Set<Step>();
  return steps.flatMap((first) => {
    const usesNames = first.reads.some(isNamed) || first.pushes.some(isNamed);
    if (!usesNames || seen.has(first)) return [];

    const region = [first];
    seen.add(first);
    for (const { node, predecessors, successors } of region) {
      const later = successors.filter((next) => !next.node.isCalled);
      for (const other of [...(node.isCalled ? [] : predecessors), ...later]) {
        if (!seen.has(other)) region.push(other);
        seen.add(other);
      }
    }
    return [region.sort((a, b) => addressOf(a) - addressOf(b))];
  });
}

export function addressOf({ node }: Step): number {
  return node.instruction.address;
}

function stepsOf(
  flow: ControlFlow,
  named: readonly NamedInstruction[],
): Step[] {
  const byOffset = new Map(named.map((each) => [offsetOf(each.place), each]));
  let header: Step | undefined;
  let isInBody = false;

  return Array.from(flow.nodes, ([offset, node]) => {
    const { kind } = node.instruction.form.role;
    if (beginsBlock(node)) isInBody = false;
    else if (!header && kind !== "stop" && !isPadding(flow, node))
      isInBody = true;

    const step: Step = {
      node,
      isInBody,
      reads: [],
      pushes: [],
      predecessors: [],
      successors: [],
      isEntrance:
        Boolean(node.isCalled || node.isReturnPoint) ||
        Boolean(node.isFixup || node.followsData) ||
        flow.has(offset, isEntry),
    };
    const owner = kind === "descriptor" ? (header ?? step) : step;
    addAccesses(owner, flow, node.instruction, byOffset.get(offset));

    if (kind === "header") header = step;
    if (kind === "stop" || kind === "template")
      [header, isInBody] = [undefined, false];
    return step;
  });
}

function addAccesses(
  { reads, pushes }: Step,
  { section }: ControlFlow,
  decoded: Instruction,
  named: NamedInstruction | undefined,
): void {
  // The same bits may decode to another form than the one that was written.
  const { address } = decoded;
  const { size } = decoded.form.layout;
  const instruction =
    named?.form.layout.size === size
      ? {
          ...instructionOf({
            ...loadBits(section.contents, address, size),
            form: named.form,
          }),
          address,
        }
      : decoded;

  const { form, fields } = instruction;
  const destinations: Access[] = [];
  for (const spelling of spellingsOf(form.syntax, fields)) {
    const word = readQueueWord(form, spelling.spell(fields) ?? "");
    if (!word) continue;

    const isDestination = word.age === undefined;
    const operand = named?.operands.find(
      (each) =>
        each.isDestination === isDestination &&
        `${each.spelling.fields}` === `${spelling.fields}`,
    );
    const access =
      named && operand
        ? { ...operand, instruction, file: named.resultFile }
        : word;
    (isDestination ? destinations : reads).push(access);
  }
  pushes.push(...inOrderOfPushing(destinations));
}

function connect(steps: readonly Step[], flow: ControlFlow): void {
  const byNode = new Map(steps.map((step) => [step.node, step]));
  const isDead = new Set<Step>();

  for (const step of steps) {
    for (const node of new Set(step.node.predecessors)) {
      const previous = byNode.get(node) as Step;
      const endsGroup =
        previous.isInBody &&
        (node.instruction.form.role.kind === "stop" || beginsBlock(step.node));
      if (endsGroup || isDead.has(previous)) continue;
      step.predecessors.push(previous);
      previous.successors.push(step);
    }

    if (step.predecessors.length > 0 || step.isEntrance) continue;
    if (isPadding(flow, step.node)) isDead.add(step);
    else step.isEntrance = true;
  }

  // A body that starts with a loop has an edge to its first step, and is entered there all the same.
  const reached = new Set<Step>();
  for (const root of [...steps.filter((step) => step.isEntrance), ...steps]) {
    if (reached.has(root) || isDead.has(root)) continue;
    root.isEntrance = true;
    reached.add(root);
    for (const worklist = [root]; worklist.length > 0; ) {
      for (const next of (worklist.pop() as Step).successors) {
        if (!reached.has(next)) worklist.push(next);
        reached.add(next);
      }
    }
  }
}

function isPadding({ section }: ControlFlow, { instruction }: Node): boolean {
  const { size } = instruction.form.layout;
  const { low } = loadBits(section.contents, instruction.address, size);
  return size === 2
    ? low === codeFill.halfword
    : size === 4 && low === codeFill.word;
}

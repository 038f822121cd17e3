/**
 * A block that falls through needs a block after it. Whether a run gets that far is
 * seldom certain, so this is advice, and is kept for code that a global symbol leads
 * to: a fragment with no such symbol is nobody's program.
 */
import {
  type Block,
  type BlockNode,
  graphOf,
  type Image,
  isPadding,
  type Recovery,
  returnPointOf,
  skipPadding,
  startsBlock,
} from "@linx/blocks";
import {
  blockKinds,
  crossCallTable,
  type Effect,
  effectsOf,
  type IntrinsicName,
} from "@linx/isa";
import type { Finding, Mark } from "./finding.ts";

/** The simulator says the same when it happens. */
export function fallingOff(address: number): Finding {
  return {
    code: "bad-target",
    message: "this block falls through, and no block follows it",
    marks: [[address]],
    help: "end a function with `ret`; to end the program, put 93 in a7 and use `acrc 1` in a SYS block",
  };
}

export function checkFallsThrough(
  image: Image,
  { blocks }: Recovery,
  illegal: ReadonlySet<Block>,
): Finding[] {
  const suspects = blocks.filter(
    (block, index) =>
      fallsOff(image, block, blocks[index + 1]) &&
      !illegal.has(block) &&
      !mayBeLast(block, blocks[index - 1]),
  );
  if (suspects.length === 0) return [];

  const reached = reachedFromSymbols(image, blocks);
  const hasCrossCalls = blocks.some(({ kind }) => kind === blockKinds.XB);
  return suspects
    .filter((block) => reached.has(block))
    .filter((block) => !(hasCrossCalls && mayBeTableEntry(image, block)))
    .map(({ address, end }) => {
      const landing = skipPadding(image, end);
      const what = image.endOfData(landing) === undefined ? "a body" : "data";
      const into: Mark[] = image.sectionAt(landing)
        ? [[landing, `it runs into ${what}`]]
        : [];
      return {
        ...fallingOff(address),
        marks: [[address], ...into],
        isAdvice: true,
      };
    });
}

function fallsOff(
  image: Image,
  { branch, target, end }: Block,
  following: Block | undefined,
): boolean {
  // A block that has a fixup may be meant never to reach its end.
  const falls =
    branch === "COND" || (branch === "FALL" && target === undefined);
  if (!falls || following?.address === end) return false;

  const landing = skipPadding(image, end);
  if (following && following.address <= landing) return false;
  // The linker may continue the section of an object.
  if (!image.sectionAt(landing)) return image.isLinked;

  // Data may be a header that is written as a number.
  const first = image.instructionAt(landing);
  return !first || !startsBlock(first);
}

/** A block that an XB calls goes on after the XB, and needs nothing after itself. */
function mayBeTableEntry(image: Image, { address, branch }: Block): boolean {
  const origin = image.isLinked ? 0 : (image.sectionAt(address)?.address ?? 0);
  return branch === "FALL" && (address - origin) % crossCallTable.entry === 0;
}

/** Whether the program may be meant to end in the block, or before it if it is empty. */
function mayBeLast(block: Block, before: Block | undefined): boolean {
  if (mayEndProgram(block)) return true;
  if (!before || block.kind.model !== "scalar" || block.branch !== "FALL")
    return false;

  const isCall = before.branch === "CALL" || before.branch === "ICALL";
  return (
    block.instructions.every(isPadding) && (isCall || mayEndProgram(before))
  );
}

const mayNotReturn: readonly IntrinsicName[] = [
  "systemCall",
  "enterPrivilege",
  "breakpoint",
  "assert",
  "waitForEvent",
  "waitForInterrupt",
];

function mayEndProgram({ kind, instructions }: Block): boolean {
  const effects = instructions
    .filter((instruction) => !isPadding(instruction))
    .map(effectsOf);
  const leaves = (effect: Effect): boolean =>
    effect.op === "perform" &&
    effect.value.op === "intrinsic" &&
    mayNotReturn.includes(effect.value.name);

  // A last store may go to a device that stops the machine.
  const endsInStore = effects.at(-1)?.some(({ op }) => op === "store") ?? false;
  return (
    effects.flat().some(leaves) || (kind.model === "scalar" && endsInStore)
  );
}

function reachedFromSymbols(
  image: Image,
  blocks: readonly Block[],
): Set<Block> {
  const graph = graphOf(image, blocks);
  const nodes = new Map(graph.map((node) => [node.block.address, node]));
  const reached = new Set<BlockNode>(
    graph.filter(
      ({ entrance }) => entrance === "start" || entrance === "function",
    ),
  );

  for (const { block, next, target } of reached) {
    const returnPoint = returnPointOf(image, block);
    const resumed = returnPoint && nodes.get(returnPoint.address);
    for (const node of [next, target, resumed]) {
      if (node) reached.add(node);
    }
  }
  return new Set([...reached].map(({ block }) => block));
}

/**
 * A block that falls through needs a block after it. This is advice, since a run may never get
 * there, and is given only for code that is reachable from a global symbol.
 */
import {
  type Block,
  type BlockTable,
  type Finding,
  Graph,
  type Image,
  isPadding,
  type Mark,
  noRow,
  skipPadding,
  startsBlock,
} from "@linx/blocks";
import {
  blockKinds,
  crossCallTable,
  type Dialect,
  type Effect,
  effectsOf,
  ggprNames,
  type IntrinsicName,
  isCall,
} from "@linx/isa";

/** The simulator reports the same finding when it happens. */
export function fallingOff(
  address: number,
  { systemCallRegister }: Dialect,
): Finding {
  return {
    code: "bad-target",
    message: "this block falls through, and no block follows it",
    marks: [[address]],
    help: `end a function with \`ret\`; to end the program, put 93 in ${ggprNames[systemCallRegister]} and use \`acrc 1\` in a SYS block`,
  };
}

export function checkFallsThrough(
  table: BlockTable,
  illegal: ReadonlySet<number>,
): Finding[] {
  const { image } = table;
  const candidates = table.rowsWhere((row) => {
    if (!fallsOff(table, row)) return false;
    const block = table.block(row);
    const before = row > 0 ? table.block(row - 1) : undefined;
    return !illegal.has(block.address) && !mayBeLast(block, before);
  });
  if (candidates.length === 0) return [];

  const isReached = reachedFromSymbols(table);
  const isXb = (row: number) => table.head(row).kind === blockKinds.XB;
  const hasCrossCalls = table.rowsWhere(isXb).length > 0;
  return candidates
    .filter((row) => isReached[row])
    .map((row) => table.block(row))
    .filter((block) => !(hasCrossCalls && mayBeTableEntry(image, block)))
    .map(({ address, end }) => {
      const next = skipPadding(image, end);
      const what = image.endOfData(next) === undefined ? "a body" : "data";
      const into: Mark[] = image.sectionAt(next)
        ? [[next, `it runs into ${what}`]]
        : [];
      return {
        ...fallingOff(address, image.isa.dialect),
        marks: [[address], ...into],
        isAdvice: true,
      };
    });
}

function fallsOff(table: BlockTable, row: number): boolean {
  const following = row + 1 < table.length ? table.address(row + 1) : Infinity;
  if (following === table.end(row)) return false;

  const { image } = table;
  const { branch } = table.head(row);
  // A block that has a fixup may be meant never to reach its end.
  const falls =
    branch === "COND" || (branch === "FALL" && table.target(row) === undefined);
  if (!falls) return false;

  const next = skipPadding(image, table.end(row));
  if (following <= next) return false;
  // The linker may continue the section of an object.
  if (!image.sectionAt(next)) return image.isLinked;

  // Data may be a header that is written as a number.
  const first = image.instructionAt(next);
  return !first || !startsBlock(first);
}

/** A block that an XB calls returns to the XB, and needs no block after it. */
function mayBeTableEntry(image: Image, { address, branch }: Block): boolean {
  const origin = image.isLinked ? 0 : (image.sectionAt(address)?.address ?? 0);
  return branch === "FALL" && (address - origin) % crossCallTable.entry === 0;
}

/** Whether the program may be meant to end in the block, or before it if it is empty. */
function mayBeLast(block: Block, before: Block | undefined): boolean {
  if (mayEndProgram(block)) return true;
  if (!before || block.kind.model !== "scalar" || block.branch !== "FALL")
    return false;

  return (
    block.instructions.every(isPadding) &&
    (isCall(before.branch) || mayEndProgram(before))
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

/** By row, 1 if the block is reachable from a global symbol or a call. */
function reachedFromSymbols(table: BlockTable): Uint8Array {
  const graph = Graph.of(table);
  const isReached = new Uint8Array(table.length);
  const worklist = table.rowsWhere((row) => {
    const entrance = graph.entrance(row);
    return entrance === "start" || entrance === "function";
  });

  for (let row = worklist.pop(); row !== undefined; row = worklist.pop()) {
    if (row === noRow || isReached[row]) continue;
    isReached[row] = 1;
    worklist.push(graph.next(row), graph.target(row));
    const returnPoint = table.returnPoint(row);
    if (returnPoint !== undefined) worklist.push(table.rowAt(returnPoint));
  }
  return isReached;
}

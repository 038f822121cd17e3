/**
 * A block that falls through needs a block after it. Whether a run gets that far is
 * seldom certain, so this is advice, and is kept for code that a global symbol leads
 * to: a fragment with no such symbol is nobody's program.
 */
import {
  type Block,
  type BlockTable,
  Graph,
  type Image,
  isPadding,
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
import type { Finding, Mark } from "../report/diagnostic.ts";

/** The simulator says the same when it happens. */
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
  const suspects = rowsThatFallOff(table).filter((row) => {
    const block = table.block(row);
    const before = row > 0 ? table.block(row - 1) : undefined;
    return !illegal.has(block.address) && !mayBeLast(block, before);
  });
  if (suspects.length === 0) return [];

  const isReached = reachedFromSymbols(table);
  const hasCrossCalls = rowsOf(table).some(
    (row) => table.head(row).kind === blockKinds.XB,
  );
  return suspects
    .filter((row) => isReached[row])
    .map((row) => table.block(row))
    .filter((block) => !(hasCrossCalls && mayBeTableEntry(image, block)))
    .map(({ address, end }) => {
      const landing = skipPadding(image, end);
      const what = image.endOfData(landing) === undefined ? "a body" : "data";
      const into: Mark[] = image.sectionAt(landing)
        ? [[landing, `it runs into ${what}`]]
        : [];
      return {
        ...fallingOff(address, image.isa.dialect),
        marks: [[address], ...into],
        isAdvice: true,
      };
    });
}

function rowsOf({ length }: BlockTable): number[] {
  return Array.from({ length }, (_, row) => row);
}

function rowsThatFallOff(table: BlockTable): number[] {
  const rows: number[] = [];
  for (let row = 0; row < table.length; row++) {
    const following =
      row + 1 < table.length
        ? table.address(row + 1)
        : Number.POSITIVE_INFINITY;
    if (following !== table.end(row) && fallsOff(table, row, following))
      rows.push(row);
  }
  return rows;
}

/** `following` is the address of the next block. */
function fallsOff(table: BlockTable, row: number, following: number): boolean {
  const { image } = table;
  const { branch } = table.head(row);
  // A block that has a fixup may be meant never to reach its end.
  const falls =
    branch === "COND" || (branch === "FALL" && table.target(row) === undefined);
  if (!falls) return false;

  const landing = skipPadding(image, table.end(row));
  if (following <= landing) return false;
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

/** By row, one for those that a global symbol or a call leads to. */
function reachedFromSymbols(table: BlockTable): Uint8Array {
  const graph = Graph.of(table);
  const isReached = new Uint8Array(table.length);
  const pending = rowsOf(table).filter((row) => {
    const entrance = graph.entrance(row);
    return entrance === "start" || entrance === "function";
  });

  for (let row = pending.pop(); row !== undefined; row = pending.pop()) {
    if (row === noRow || isReached[row]) continue;
    isReached[row] = 1;
    pending.push(graph.next(row), graph.target(row));
    const returnPoint = table.returnPoint(row);
    if (returnPoint !== undefined) pending.push(table.rowAt(returnPoint));
  }
  return isReached;
}

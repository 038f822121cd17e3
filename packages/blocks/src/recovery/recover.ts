/**
 * Finds all the blocks and bodies of an image. A linear sweep gives the blocks, and the runs of
 * code with no header between them. Each run is then classified:
 *
 *             B.TEXT  a
 *     a:      v.add ...; BSTOP        a body, since a B.TEXT names it
 *     .globl b
 *     b:      v.sub ...; BSTOP        a body, since a header in another file may name it
 *             addi ...                stray code
 */
import { classOf, effectsOf, type Instruction } from "@linx/isa";
import type { Block } from "../block.ts";
import { type Body, readBody } from "../body.ts";
import type { Image } from "../image.ts";
import { Sweep } from "./sweep.ts";
import { type BlockTable, noRow } from "./table.ts";

export interface Recovery {
  /** All the blocks. One with no header is stray code. */
  readonly table: BlockTable;
  /** Each block of the table. Reading this decodes them all. */
  readonly blocks: readonly Block[];
  readonly bodies: readonly Body[];
  /** The bodies at which groups start. The others may be where a computed jump lands, or dead code. */
  readonly bodyEntries: ReadonlySet<number>;
  /** Where a branch may land. */
  readonly branchTargets: { has(address: number): boolean };
}

/** Symbols at which execution starts, and which therefore are no bodies. */
const entryPoints = new Set(["_start", "main"]);

export function recover(image: Image): Recovery {
  const sweep = new Sweep(image);
  const isTarget = targetsIn(sweep.table);
  const { bodies, bodyEntries, strays } = classifyRuns(image, sweep, isTarget);
  const table = sweep.table.mergedWith(
    strays.flatMap((stray) => splitAtTargets(image, stray, isTarget)),
  );

  let blocks: Block[] | undefined;
  return {
    table,
    get blocks() {
      blocks ??= Array.from({ length: table.length }, (_, row) =>
        table.block(row),
      );
      return blocks;
    },
    bodies: [...bodies.values()],
    bodyEntries,
    branchTargets: {
      // A body may start where a section ends, or with what reads as padding.
      has: (address) =>
        table.rowAt(address) !== noRow ||
        (!bodies.has(address) && sweep.branchTargets.has(address)),
    },
  };
}

type IsTarget = (address: number) => boolean;

/** The set is built on first use, which only code with no header causes. */
function targetsIn(table: BlockTable): IsTarget {
  let targets: Set<number | undefined> | undefined;
  return (address) => {
    targets ??= new Set(
      Array.from({ length: table.length }, (_, row) => table.target(row)),
    );
    return targets.has(address);
  };
}

function classifyRuns(
  image: Image,
  { bodyAddresses, runs }: Sweep,
  isTarget: IsTarget,
) {
  const bodies = new Map<number, Body>();
  // By address, the instructions of those bodies. These have their effects cached, and the ones in a run do not.
  const inBodies = new Map<number, Instruction>();
  const addBody = (address: number): void => {
    if (bodies.has(address)) return;
    const body = readBody(image, address);
    bodies.set(address, body);
    for (const { instruction } of body.steps.values())
      inBodies.set(instruction.address, instruction);
  };
  const isInBody = ({ address, instructions }: Block): boolean =>
    inBodies.has(address) ||
    instructions.some((at) => inBodies.has(at.address));

  for (const address of bodyAddresses) addBody(address);
  const bodyEntries = new Set(bodies.keys());

  // A computed jump may lead to any code up to the next header.
  let headersBeforeJump: number | undefined;
  for (const { block, headersBefore } of runs) {
    const followsJump = headersBefore === headersBeforeJump;
    if (
      !isInBody(block) &&
      (followsJump || mayBeBody(image, block, isTarget))
    ) {
      addBody(block.address);
      if (!followsJump && isExported(image, block.address))
        bodyEntries.add(block.address);
    }
    if (
      isInBody(block) &&
      block.instructions.some((at) =>
        isComputedJump(inBodies.get(at.address) ?? at),
      )
    )
      headersBeforeJump = headersBefore;
  }

  const strays = runs.map(({ block }) => block).filter((run) => !isInBody(run));
  return { bodies, bodyEntries, strays };
}

/** In a dialect with implicit headers, a block starts wherever a branch lands. */
function splitAtTargets(
  image: Image,
  stray: Block,
  isTarget: IsTarget,
): Block[] {
  if (!image.isa.dialect.hasImplicitHeaders) return [stray];

  const { instructions } = stray;
  const cuts = instructions.flatMap(({ address }, at) =>
    at > 0 && isTarget(address) ? at : [],
  );
  return [0, ...cuts].map((first, index): Block => {
    const part = instructions.slice(first, cuts[index]);
    const address = part[0]?.address ?? stray.address;
    const end = instructions[cuts[index] ?? instructions.length]?.address;
    const block = { ...stray, address, instructions: part };
    return end === undefined
      ? block
      : { ...block, end, stop: undefined, isCutShort: false };
  });
}

function isComputedJump(instruction: Instruction): boolean {
  return effectsOf(instruction).some(
    (effect) => effect.op === "branch" && effect.target.op !== "constant",
  );
}

function isExported(image: Image, address: number): boolean {
  const symbol = image.symbolBefore(address);
  return (
    symbol?.address === address &&
    symbol.isGlobal &&
    !entryPoints.has(symbol.name)
  );
}

function mayBeBody(
  image: Image,
  { address, instructions }: Block,
  isTarget: IsTarget,
): boolean {
  const inBodySection = /^\.text\.body\b/.test(
    image.sectionAt(address)?.section.name ?? "",
  );
  // If headers are implicit, or a block branches here, it is a body only if it has a lane instruction.
  const mayBeBlock =
    image.isa.dialect.hasImplicitHeaders ||
    (!inBodySection && isTarget(address));
  const isPlausible =
    !mayBeBlock || instructions.some(({ form }) => classOf(form) === "lane");
  return (isExported(image, address) || inBodySection) && isPlausible;
}

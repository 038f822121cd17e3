/**
 * Finding all the blocks and bodies of an image. A sweep through each section
 * gives the blocks, and between them runs of code with no header. Those runs
 * are then claimed by the bodies that B.TEXT names, and by those that a header
 * in another file may yet name. What nothing claims is stray.
 */
import {
  classOf,
  effectsOf,
  type Instruction,
  instructionSize,
} from "@linx/isa";
import {
  type Block,
  bodyAddressOf,
  endOfRepeats,
  isPadding,
  readBlock,
  startsBlock,
} from "./block.ts";
import { type Body, endsGroup, readBody } from "./body.ts";
import type { CodeSection, Image } from "./image.ts";
import { Landings } from "./landings.ts";

export interface Recovery {
  /** In order of address. Those with no header are stray code. */
  readonly blocks: readonly Block[];
  readonly bodies: readonly Body[];
  /** The bodies at which groups start. The others may be where a computed jump lands, or dead code. */
  readonly bodyEntries: ReadonlySet<number>;
  readonly landings: Pick<Landings, "has">;
}

/** Symbols at which execution starts, and which therefore are no bodies. */
const entryPoints = new Set(["_start", "main"]);

export function recover(image: Image): Recovery {
  const landings = new Landings();
  const swept = image.sections.flatMap((code) => sweep(image, code, landings));

  const bodies = new Map<number, Body>();
  const claimed = new Set<number>();
  const claim = (address: number): void => {
    if (bodies.has(address)) return;
    const body = readBody(image, address);
    bodies.set(address, body);
    for (const at of body.steps.keys()) claimed.add(at);
  };
  const isClaimed = ({ header, address, instructions }: Block): boolean =>
    !header &&
    (claimed.has(address) ||
      instructions.some((at) => claimed.has(at.address)));

  for (const block of swept) {
    const address = bodyAddressOf(image, block);
    if (address !== undefined) claim(address);
  }
  const bodyEntries = new Set(bodies.keys());
  const targets = new Set(swept.map(({ target }) => target));
  // A computed jump may lead to any code up to the next header.
  let followsJump = false;
  for (const block of swept) {
    followsJump &&= !block.header;
    if (block.header) continue;
    if (
      !isClaimed(block) &&
      (followsJump || mayBeBody(image, block, targets.has(block.address)))
    ) {
      claim(block.address);
      if (!followsJump && isExported(image, block.address))
        bodyEntries.add(block.address);
    }
    followsJump ||= isClaimed(block) && block.instructions.some(isComputedJump);
  }

  const blocks = splitAtTargets(
    image,
    swept.filter((block) => !isClaimed(block)),
  );
  // A body may start where a section ends, or with what reads as padding.
  for (const address of bodies.keys()) landings.delete(address);
  for (const block of blocks) landings.add(block.address);
  return { blocks, bodies: [...bodies.values()], bodyEntries, landings };
}

/** Where code with no header is tolerated, a block of it starts wherever a branch lands. */
function splitAtTargets(image: Image, blocks: Block[]): Block[] {
  if (!image.isa.dialect.tolerates.includes("no-header")) return blocks;

  const targets = new Set(blocks.map(({ target }) => target));
  return blocks.flatMap((block) => {
    if (block.header) return block;

    const { instructions } = block;
    const cuts = instructions.flatMap(({ address }, at) =>
      at > 0 && targets.has(address) ? at : [],
    );
    return [0, ...cuts].map((first, index): Block => {
      const part = instructions.slice(first, cuts[index]);
      const address = part[0]?.address ?? block.address;
      const end = instructions[cuts[index] ?? instructions.length]?.address;
      return end === undefined
        ? { ...block, address, instructions: part }
        : {
            ...block,
            address,
            instructions: part,
            end,
            stop: undefined,
            isCutShort: false,
          };
    });
  });
}

function sweep(image: Image, code: CodeSection, landings: Landings): Block[] {
  const blocks: Block[] = [];
  let address = code.address;
  /** The last bits that were no instruction. What is read after them may be out of step. */
  let lostAt: number | undefined;

  while (address < code.end) {
    const endOfData = image.endOfData(address);
    const first = image.instructionAt(address);
    if (endOfData !== undefined) {
      // Whether it is an instruction written as a number shows only when it runs.
      landings.add(address);
      address = endOfData + (endOfData % 2);
    } else if (first && isPadding(first)) {
      const end = endOfRepeats(image, first);
      landings.addPadding({ address, end, size: first.form.layout.size });
      address = end;
    } else {
      const block = readBlock(image, address);
      blocks.push(block);
      if (block.stop) landings.add(block.stop.address);
      address = block.isCutShort
        ? nextBlockStart(image, code, block.end)
        : block.end;
      if (block.isCutShort) {
        lostAt = block.end;
        // The bits may have been meant for a header.
        landings.add(lostAt);
      }
    }

    const named =
      lostAt === undefined ? undefined : namedBlock(image, lostAt, address);
    if (named === undefined) continue;
    if (named > (blocks.at(-1)?.address ?? 0)) address = named;
    lostAt = undefined;
  }

  landings.add(code.end);
  return blocks;
}

/** The last symbol after `from` and up to `to`, if a block starts there. */
function namedBlock(
  image: Image,
  from: number,
  to: number,
): number | undefined {
  const address = image.symbolBefore(to)?.address ?? from;
  const first = address > from ? image.instructionAt(address) : undefined;
  return first && startsBlock(first) ? address : undefined;
}

/** After bits that are no instruction, everything up to the next BSTOP or header is suspect. */
function nextBlockStart(image: Image, code: CodeSection, from: number): number {
  let address = from;
  while (address < code.end) {
    const instruction = image.instructionAt(address);
    if (instruction && endsGroup(instruction)) break;
    address += instructionSize(code.bytes[address - code.address] ?? 0);
  }
  return address;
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
  isTarget: boolean,
): boolean {
  const inBodySection = /^\.text\.body\b/.test(
    image.sectionAt(address)?.section.name ?? "",
  );
  // Where code with no header is tolerated, or is called, only lane instructions give a body away.
  const mayBeBlock =
    image.isa.dialect.tolerates.includes("no-header") ||
    (isTarget && !inBodySection);
  const isPlausible =
    !mayBeBlock || instructions.some(({ form }) => classOf(form) === "lane");
  return (isExported(image, address) || inBodySection) && isPlausible;
}

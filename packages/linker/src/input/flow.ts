/**
 * Finds fall-through out of a code section, which no relocation shows. A block that falls
 * through skips any padding, and so may go on into the next section. So may a branch or a return
 * to the end of the section, which the assembler has resolved. Passes that remove or insert
 * code must keep such neighbours together.
 */

import { type Block, endOf, Image, recover, returnPointOf } from "@linx/blocks";
import { defaultDialect, dialects, memoize } from "@linx/isa";

import type { Chunk, InputFile } from "./input.ts";
import { symbolsIn } from "./references.ts";

export interface Flow {
  /** Where the last block or body ends. Execution that gets here falls through to the next section. */
  readonly tail: number;
  /** Whether one of the section's own blocks leads to its tail. */
  readonly fallsThrough: boolean;
  readonly hasBlocks: boolean;
}

/** The range of `B.TEXT` in bytes, which is the same in every dialect. */
export const bodyReach = -(
  dialects[defaultDialect].relocations.forRole("body")?.min ?? 0
);

export const flowOf = memoize(readFlow);

export function isBodySection({ section: { name, flags } }: Chunk): boolean {
  return flags.execute && /^\.text\.body(\.|$)/.test(name);
}

/** Such a section is entered only through `B.TEXT`, so it may lie anywhere. */
export function holdsOnlyBodies(chunk: Chunk): boolean {
  return isBodySection(chunk) && !flowOf(chunk).hasBlocks;
}

/** The chunk by itself, as its object has it. */
export function imageOf(
  { input: { object } }: InputFile,
  { section }: Chunk,
): Image {
  const symbols = symbolsIn(object, section);
  return new Image({ ...object, sections: [section], symbols });
}

function readFlow(chunk: Chunk): Flow {
  const nothing = { tail: 0, fallsThrough: false, hasBlocks: false };
  if (!chunk.file) return nothing;

  const image = imageOf(chunk.file, chunk);
  const [code] = image.sections;
  if (!code) return nothing;

  const { blocks, bodies } = recover(image);
  let tail = blocks.at(-1)?.end ?? code.address;
  for (const { steps } of bodies) {
    for (const { instruction } of steps.values())
      tail = Math.max(tail, endOf(instruction));
  }

  const isInTail = (address: number | undefined): boolean =>
    address !== undefined && address >= tail;
  return {
    tail: tail - code.address,
    fallsThrough: blocks.some(
      (block) => isInTail(block.target) || isInTail(successorOf(image, block)),
    ),
    hasBlocks: blocks.length > 0,
  };
}

/** Where execution goes on after a block, its target aside. */
function successorOf(image: Image, block: Block): number | undefined {
  switch (block.branch) {
    case "FALL":
    case "COND":
      return block.end;
    case "CALL":
    case "ICALL":
      return returnPointOf(image, block)?.address ?? block.end;
    case "DIRECT":
    case "IND":
    case "RET":
      return undefined;
  }
}

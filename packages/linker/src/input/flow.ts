/**
 * How execution leaves a code section when no relocation says so. A block that
 * falls through goes on past any padding, and so past the end of its section
 * into the next. The assembler also resolves a branch or a return point to the
 * end of a section by itself. Passes that remove or insert code must know.
 */

import { type Block, endOf, Image, recover, returnPointOf } from "@linx/blocks";
import { defaultDialect, dialects } from "@linx/isa";
import type { Chunk, InputFile } from "./input.ts";
import { symbolsIn } from "./references.ts";

export interface Flow {
  /** The offset from which no block and no body follows. What arrives there runs on. */
  readonly tail: number;
  /** Whether one of the section's own blocks leads to its tail. */
  readonly runsOn: boolean;
  readonly hasBlocks: boolean;
}

/** It is that of `B.TEXT`, in every dialect. */
export const bodyReach = -(
  dialects[defaultDialect].relocations.forRole("body")?.min ?? 0
);

const known = new WeakMap<Chunk, Flow>();

export function flowOf(chunk: Chunk): Flow {
  const flow = known.get(chunk) ?? readFlow(chunk);
  known.set(chunk, flow);
  return flow;
}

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
  const nothing = { tail: 0, runsOn: false, hasBlocks: false };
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
    runsOn: blocks.some(
      (block) => isInTail(block.target) || isInTail(sequelOf(image, block)),
    ),
    hasBlocks: blocks.length > 0,
  };
}

/** Where execution goes on after a block, its target aside. */
function sequelOf(image: Image, block: Block): number | undefined {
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

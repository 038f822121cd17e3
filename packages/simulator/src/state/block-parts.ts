/** A running block as people count it: its name, and the instructions around its steps. */
import type { Block } from "@linx/blocks";
import type { Instruction } from "@linx/isa";
import type { LoadedBlock, Program } from "./program.ts";

/** A template goes by its mnemonic. */
export function kindNameOf({ kind, header }: Block): string {
  return kind.model === "template" && header ? header.form.mnemonic : kind.name;
}

/** A block that an XB has called stands at the address of the XB. */
export function isCrossCalled({ header, address }: Block): boolean {
  return header !== undefined && header.address !== address;
}

/** The header and the descriptors. A template's one instruction is a step. */
export function openingOf(program: Program, block: LoadedBlock): Instruction[] {
  return withCaller(program, block).flatMap(({ kind, header, descriptors }) => [
    ...(header && kind.model !== "template" ? [header] : []),
    ...descriptors.map(({ instruction }) => instruction),
  ]);
}

export function closingOf(program: Program, block: LoadedBlock): Instruction[] {
  return withCaller(program, block)
    .flatMap(({ stop }) => stop ?? [])
    .reverse();
}

function withCaller(program: Program, block: LoadedBlock): LoadedBlock[] {
  const caller = isCrossCalled(block) && program.blockAt(block.address);
  return caller ? [caller, block] : [block];
}

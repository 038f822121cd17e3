/** What goes into a link, and what the passes learn about it. */
import type { Location } from "@linx/diagnostics";
import type { ElfSymbol, ObjectFile, Section } from "@linx/elf";

export interface LinkInput {
  readonly name: string;
  readonly object: ObjectFile;
  /** Finds the source line, in an object that was just assembled. */
  locate?(section: Section, offset: number): Location | undefined;
}

/** An object that is loaded and linked only if something refers to it. */
export interface LibraryMember {
  readonly defines: readonly string[];
  load(): LinkInput;
}

/** Where a section of an input went. */
export interface Placement {
  readonly input: LinkInput;
  readonly section: Section;
  readonly address: number;
}

/** An input that takes part in the link. */
export interface InputFile {
  readonly input: LinkInput;
  /** The sections that go into the image. */
  readonly chunks: ReadonlyMap<Section, Chunk>;
}

/** A section on its way into the image, which it enters whole and unchanged in size. */
export interface Chunk {
  readonly section: Section;
  /** Absent from the GOT, which the linker makes. */
  readonly input?: LinkInput;
  /** Known once addresses are assigned. */
  address: number;
  /** The section's part of the image, once that is allocated. */
  bytes: Uint8Array;
  /** The executable's section that holds it, unless that is empty. */
  home?: Section;
}

export function newChunk(section: Section, input?: LinkInput): Chunk {
  return { section, input, address: 0, bytes: new Uint8Array() };
}

/** A symbol with a value: an offset in `chunk`, or else a constant. */
export interface Definition {
  readonly symbol: ElfSymbol;
  readonly chunk?: Chunk;
}

/** The symbol as its own file defines it, unless its section was left out. */
export function defineIn(
  file: InputFile,
  symbol: ElfSymbol,
): Definition | undefined {
  if (symbol.section === "absolute") return { symbol };
  if (typeof symbol.section === "string") return undefined;

  const chunk = file.chunks.get(symbol.section);
  return chunk && { symbol, chunk };
}

export function addressOf({ symbol, chunk }: Definition): bigint {
  return chunk ? BigInt(chunk.address) + symbol.value : symbol.value;
}

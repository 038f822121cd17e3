/** What goes into a link, and what the passes learn about it. */
import type { Diagnostic, Location } from "@linx/diagnostics";
import type { ElfSymbol, ObjectFile, Relocation, Section } from "@linx/elf";
import { type Dialect, dialects } from "@linx/isa";

export interface LinkInput {
  readonly name: string;
  /** The names by which a script knows a member of an archive. */
  readonly origin?: { readonly archive: string; readonly member: string };
  readonly object: ObjectFile;
  /** Finds the source line, in an object that was just assembled. */
  locate?(section: Section, offset: number): Location | undefined;
}

/** An object that is loaded and linked only if something refers to it. */
export interface LibraryMember {
  readonly defines: readonly string[];
  /** Whether its definitions yield to those of other members, even once it is loaded. */
  readonly isFallback?: boolean;
  load(): LinkInput | Diagnostic;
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
  /** The symbol for which it was taken from a library. */
  readonly neededFor?: string;
  /** The allocated sections, less the COMDAT groups that an earlier file supplied. */
  readonly chunks: Map<Section, Chunk>;
  readonly debugChunks: Map<Section, Chunk>;
  /** For each of the object's symbols, the number of its name among the global ones, or `notGlobal`. */
  nameNumbers: readonly number[];
}

export const notGlobal = -1;

export function dialectOf({ input }: InputFile): Dialect {
  return dialects[input.object.dialect];
}

/** A section on its way into the image, which it enters whole or not at all. */
export interface Chunk {
  section: Section;
  /** Absent from what the linker makes. */
  readonly file?: InputFile;
  /** Why it stays out of the image, if it does. */
  fate?: "discarded" | "unused" | "merged" | "folded";
  /** Where the contents of a merged or folded chunk are found. */
  standIn?: StandIn;
  /** Known once addresses are assigned. */
  address: number;
  /** The section's part of the image, once that is allocated. */
  bytes: Uint8Array;
  /** The executable's section that holds it, unless that is empty. */
  home?: Section;
}

/** A relocation, and where it is. */
export interface Site {
  readonly file: InputFile;
  readonly chunk: Chunk;
  readonly relocation: Relocation;
}

export interface StandIn {
  readonly chunk: Chunk;
  offsetOf(offset: number): number;
}

const noBytes = new Uint8Array();

export function newChunk(section: Section, file?: InputFile): Chunk {
  // With every field from the start, all chunks have one shape, which is faster.
  return {
    section,
    file,
    fate: undefined,
    standIn: undefined,
    address: 0,
    bytes: noBytes,
    home: undefined,
  };
}

export function isKept({ fate }: Chunk): boolean {
  return fate === undefined;
}

/** It describes its file's own functions, and has no use for one that is gone. */
export function isUnwindTable({ section }: Chunk): boolean {
  return section.name === ".eh_frame";
}

/** Whether it has an address, of its own or by a stand-in. */
export function isPresent(chunk: Chunk): boolean {
  return isKept(chunk) || chunk.standIn !== undefined;
}

/** A symbol with a value: an offset in `chunk`, or else a constant. */
export interface Definition {
  readonly symbol: ElfSymbol;
  readonly chunk?: Chunk;
}

export type Globals = ReadonlyMap<string, Definition>;

export function defineAbsolute(name: string, value: bigint): Definition {
  const symbol: ElfSymbol = {
    name,
    binding: "global",
    type: "none",
    visibility: "default",
    section: "absolute",
    value,
    size: 0,
  };
  return { symbol };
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

/** What a symbol means where `file` uses it. */
export function lookUp(
  file: InputFile,
  symbol: ElfSymbol,
  globals: Globals,
): Definition | undefined {
  return symbol.binding === "local"
    ? defineIn(file, symbol)
    : globals.get(symbol.name);
}

export function addressOf({ symbol, chunk }: Definition, addend = 0n): bigint {
  if (!chunk) return symbol.value + addend;
  if (!chunk.standIn) return BigInt(chunk.address) + symbol.value + addend;

  // Added to a section, a number picks a string. Added to a label, it moves within one.
  const pick = symbol.type === "section" ? addend : 0n;
  const offset = chunk.standIn.offsetOf(Number(symbol.value + pick));
  return BigInt(chunk.standIn.chunk.address + offset) + addend - pick;
}
